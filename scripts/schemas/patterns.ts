import { remember } from '../../engine/model/collections';
import { FORMS } from '../../engine/validation/schemas/forms';

const SAMPLES = `a ab a-b A_b a.b *.a.b * 1 10s 1h30m 1.5s 5us 123456s /a /a%2Fb a.b/c http://a.b https://*.a:80 ws://a
  http://* 404 500-599 HTTPS:443 TCP:65535 : subnet-0a`.split(/\s+/);
const CHARACTERS = ['', '\n', '\t', 'µ', ...Array.from({ length: 95 }, (_, i) => String.fromCharCode(32 + i))];

/** Each sample, with each character added to or put in place of its first, middle and last. */
const PROBES = SAMPLES.flatMap((text) =>
  [0, text.length >> 1, text.length - 1, text.length].flatMap((i) =>
    CHARACTERS.flatMap((char) => [0, 1].map((cut) => text.slice(0, i) + char + text.slice(i + cut))),
  ),
);

/** The name of our form that takes just the probes that a CRD's pattern takes, if we have one. */
export const formLike = remember((pattern): string | undefined => {
  const theirs = new RegExp(pattern);
  return Object.keys(FORMS).find((name) => PROBES.every((text) => FORMS[name][0](text) === theirs.test(text)));
});
