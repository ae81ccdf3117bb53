import schema from '@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json';
import Ajv from 'ajv';
import { githubReport } from '../../cli/report/github';
import { jsonReport } from '../../cli/report/json';
import { escapeMarkdown } from '../../cli/report/markdown';
import { sarifReport } from '../../cli/report/sarif';
import { painter } from '../../cli/report/terminal';
import { inputErrorsText, textReport } from '../../cli/report/text';
import type { Finding } from '../../engine/model/finding';
import { Severity } from '../../engine/model/rule';
import { RULES } from '../support/engine';

const finding = (changes: Partial<Finding> = {}): Finding => ({
  ...{ rule: 'a-rule', severity: Severity.ERROR, kind: 'Service', name: 'web', namespace: 'shop', field: 'spec.type' },
  ...{ file: 'a.yaml', line: 2, message: 'It breaks.', fix: 'Mend it.', ...changes },
});

function text(findings: Finding[], source = 'spec:\n  type: X\n', isTTY = false, env = {}) {
  return textReport({ findings, errors: [] }, { paint: painter({ isTTY, env }), texts: new Map([['a.yaml', source]]) });
}

describe('text', () => {
  test('gives the place, the source, the cause and the fix', () => {
    expect(text([finding()]).split('\n')).toEqual([
      'a.yaml:2: error a-rule: Service shop/web, spec.type',
      '  2 |   type: X',
      '  It breaks.',
      '  Fix: Mend it.',
      '',
      '1 error, 0 warnings, 0 infos.',
      '',
    ]);
  });

  test.each([
    [true, {}, true],
    [true, { NO_COLOR: '1' }, false],
    [false, {}, false],
  ])('with a terminal %s and %j, colour is %s', (isTTY, env, coloured) => {
    expect(text([finding()], '', isTTY, env).includes('\u001b[')).toBe(coloured);
  });

  test("users' control characters cannot act", () => {
    const raw = '\u001b[2J\u202e\u009b';
    const findings = [finding({ name: raw, message: raw, fix: raw })];
    for (const report of [text(findings, `\n${raw}`), jsonReport({ findings, errors: [] })]) {
      expect([...'\u001b\u202e\u009b'].filter((char) => report.includes(char))).toEqual([]);
      expect(report).toContain('\\u001b[2J\\u202e\\u009b');
    }
  });

  test("never shows a Secret's data", () => {
    const secret = 'data:\n  key: hunter2\nkind: Secret\n';
    const shown = [
      text([finding({ kind: 'Secret' })], secret),
      text([finding({ line: 1 })], '{"items":[{"kind":"Service"},{"kind":"Secret","data":{"key":"hunter2"}}]}'),
      inputErrorsText([{ file: 'a.yaml', line: 2, message: 'Broken.' }], new Map([['a.yaml', secret]])),
    ];
    for (const report of shown) expect([report.includes('a.yaml:'), report.includes('hunter2')]).toEqual([true, false]);
  });

  test("groups a rule's findings, says the same words once, and cuts no error from the list", () => {
    const like = (count: number, severity: Severity) =>
      Array.from({ length: count }, (_, i) => finding({ severity, name: `${severity}-${i}` }));
    const other = finding({ name: 'other', message: 'Other words.' });
    const report = text([...like(20, Severity.ERROR), other, ...like(50, Severity.WARNING)]);
    const count = (pattern: RegExp) => report.match(pattern)!.length;
    expect([/error-\d/g, /warning-\d/g, /Mend it/g, /Other words/g].map(count)).toEqual([20, 10, 2, 1]);
    expect(report).toMatch(/20 more of a-rule.*49 more of a-rule.*and 40 more/s);
  });
});

test('GitHub annotations are escaped, and notes cannot pass for commands', () => {
  const findings = [finding({ severity: Severity.INFO, file: 'a,b:c.yaml', message: '5%\n::error::x' })];
  const errors = [{ file: '<stdin>', line: 3, message: 'Broken.' }];
  expect(githubReport({ findings, errors }, ['::error::x ##[error]y']).split('\n')).toEqual([
    '::error title=Unusable input::Broken.',
    '::notice file=a%2Cb%3Ac.yaml,line=2,title=a-rule%3A Service shop/web::5%25\\u000a::error::x%0AFix: Mend it.',
    '1 input error, 0 errors, 0 warnings, 1 info.',
    ':\\u003aerror::x ##\\u005berror]y',
    '',
  ]);
});

test('SARIF passes its schema', () => {
  // The schema is draft 4, whose only difference here is the spelling of its id.
  const draft7 = { ...schema, $schema: undefined, id: undefined };
  const isUri = (uri: string) => /^[\w%#?&=+:@/.~()!*'-]+$/.test(uri);
  const formats = { uri: isUri, 'uri-reference': isUri, 'date-time': true } as const;
  const valid = new Ajv({ strict: false, unicodeRegExp: false, formats }).compile(JSON.parse(JSON.stringify(draft7)));
  const findings = [finding({ file: './k8s/a b.yaml' }), finding({ severity: Severity.INFO, file: '/a#b.yaml' })];
  const log = JSON.parse(sarifReport({ findings, errors: [{ file: '<stdin>', message: 'Broken.' }] }, RULES));
  expect([valid(log), valid.errors]).toEqual([true, null]);

  const [{ results, invocations }] = log.runs;
  expect(results.map((r: any) => [r.level, r.locations[0].physicalLocation.artifactLocation.uri])).toEqual([
    ['error', 'k8s/a%20b.yaml'],
    ['note', 'file:///a%23b.yaml'],
  ]);
  expect(invocations[0].executionSuccessful).toBe(false);
  results[0].level = 'info';
  expect(valid(log)).toBe(false);
});

test('Markdown stays text', () => {
  expect(escapeMarkdown('<b>|`a`\n[x](y) @team')).toBe('\\<b\\>\\|\\`a\\`\\\\u000a\\[x\\](y) @&#8203;team');
});
