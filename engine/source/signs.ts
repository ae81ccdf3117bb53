const AT_THE_TOP = /^(?:(?:- |["'])?(?:apiVersion|kind)|[ \t{]*"apiVersion|\{ ?"kind)["']?\s*:/m;
const ANYWHERE = [/\bapiVersion["']?\s*:/, /\bkind["']?\s*:/, /\bmetadata["']?\s*:/];

/** Whether a file that cannot be read was meant to hold a manifest. Other tools' files may be as odd as they like. */
export function mayBeManifest(text: string): boolean {
  return AT_THE_TOP.test(text) || ANYWHERE.filter((key) => key.test(text)).length > 1;
}

export function isNamedPatch(path: string): boolean {
  return /(?<![a-z])patch(?:es)?(?![a-z])/i.test(path);
}
