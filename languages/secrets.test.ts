import fc from 'fast-check';
import { expect, test } from 'vitest';
import { maskSecrets } from './secrets.ts';

// Made up, and put together here so that no scanner takes this file for a leak.
const random = (length: number) => 'a1B2c3D4e5'.repeat(20).slice(0, length);
const [begin, end] = ['BEGIN', 'END'].map((word) => `-----${word} RSA PRIVATE KEY-----`);

const MASKED = [
  ['a.py', `DB_PASSWORD_PROD = "hunter"`, `DB_PASSWORD_PROD = "REDACTED"`],
  ['a.py', `pwd = "hunter"`, `pwd = "REDACTED"`],
  ['a.md', 'Run `db --password hunter2 -v`.', 'Run `db --password REDACTED -v`.'],
  ['a.ts', `use('ghp_${random(36)}');`, `use('REDACTED');`],
  ['a.ts', `// AKIA${random(16).toUpperCase()} is old`, '// REDACTED is old'],
  ['a.md', `Try sk-proj-${random(40)}.`, 'Try REDACTED.'],
  ['a.ts', `t = 'eyJ${random(20)}.eyJ${random(30)}.${random(30)}'`, `t = 'REDACTED'`],
  ['a.ts', `{ Authorization: 'Bearer ${random(30)}' }`, `{ Authorization: 'Bearer REDACTED' }`],
  [
    'a.py',
    `K = """${begin}\n${random(64)}\n${random(64)}\nab1==\n${end}"""`,
    `K = """${begin}\nREDACTED\nREDACTED\nREDACTED\n${end}"""`,
  ],
  ['a.json', `"${begin}\\n${random(64)}\\nab1=\\n${end}\\n"`, `"${begin}\\nREDACTED\\nREDACTED\\n${end}\\n"`],
  ['a.py', `URL = "postgres://app:hunter2@db/main"`, `URL = "postgres://app:REDACTED@db/main"`],
  ['a.ts', `const dbPassword: string = "hunter";`, `const dbPassword: string = "REDACTED";`],
  ['a.ts', `const clientSecret =\n  'it\\'s hidden';`, `const clientSecret =\n  'REDACTED';`],
  ['a.py', `SECRET_KEY = 'django-insecure-$x(4&k!'`, `SECRET_KEY = 'REDACTED'`],
  ['a.py', `SECRET_KEY = '$x(4&k!z9$(%sw=7'`, `SECRET_KEY = 'REDACTED'`],
  ['a.py', `config["api_key"] = b"abcdefgh"`, `config["api_key"] = b"REDACTED"`],
  [
    'a.json',
    `{"user": "app", "password": "hunter2", "authToken": "${random(12)}"}`,
    `{"user": "app", "password": "REDACTED", "authToken": "REDACTED"}`,
  ],
  ['a.yaml', `db:\n  password: hunter2 # old\n  port: 5432`, `db:\n  password: REDACTED # old\n  port: 5432`],
  ['a.yaml', `password: hun&ter;2,x`, `password: REDACTED`],
  [
    'a.yaml',
    `a:\n  password: |\n    one\n\n    two\n  port: 1`,
    `a:\n  password: |\n    REDACTED\n\n    REDACTED\n  port: 1`,
  ],
  ['a.yml', `- api_key: >-\n    one\n  run: |\n    two`, `- api_key: >-\n    REDACTED\n  run: |\n    two`],
  [
    'a.yaml',
    `data:\n  db: b25l\nkind: Secret\n---\ndata:\n  db: two`,
    `data:\n  db: REDACTED\nkind: Secret\n---\ndata:\n  db: two`,
  ],
  ['a.yaml', `- name: DB_PASSWORD\n  value: hunter2`, `- name: DB_PASSWORD\n  value: REDACTED`],
  ['a.py', `os.environ.get("DB_PASSWORD", "hunter2")`, `os.environ.get("DB_PASSWORD", "REDACTED")`],
  ['a.js', `process.env.JWT_SECRET || 'hunter2'`, `process.env.JWT_SECRET || 'REDACTED'`],
  ['a.py', `SECRET_KEY = (\n  "hunter2"\n)`, `SECRET_KEY = (\n  "REDACTED"\n)`],
  ['a.py', `password: Optional[str] = """hunter2"""`, `password: Optional[str] = """REDACTED"""`],
  [
    'a.xml',
    `<password>hunter2</password><add key="ApiKey" value="hunter2"/>`,
    `<password>REDACTED</password><add key="ApiKey" value="REDACTED"/>`,
  ],
  ['a.md', `export DB_PASSWORD=hunter2`, `export DB_PASSWORD=REDACTED`],
  [
    'a.py',
    `MAPS_KEY = "${random(24)}"; CACHE_KEY = "users_by_name_version_2"`,
    `MAPS_KEY = "REDACTED"; CACHE_KEY = "users_by_name_version_2"`,
  ],
  ['Dockerfile', `ENV DB_PASSWORD=hunter2`, `ENV DB_PASSWORD=REDACTED`],
  ['a.cs', `Open("Server=db;Password=hunter2;Port=1")`, `Open("Server=db;Password=REDACTED;Port=1")`],
];

test.each(MASKED)('masks %s: %s', (fileName, text, masked) => {
  expect(maskSecrets(text, fileName)).toBe(masked);
  expect(maskSecrets(masked, fileName)).toBe(masked);
});

test.each([
  ['a.ts', `const password = readPassword(form); connect({ password: input1 });`],
  ['a.py', `def login(password=password2, token=None): return check(secret=self.secret)`],
  ['a.ts', `const query = "password="+encode(password)+"&user="+user;`],
  ['a.ts', `const type = hidden ? 'password' : 'search';`],
  ['a.ts', `if (token === 'identifier' || kind == "password") lex({ token: 'punctuation', endToken: 'closeBrace' });`],
  ['a.ts', `const labels = { password: 'Mot de passe', RESET_PASSWORD: 'reset-password', apiKey: 'OPENAI_KEY' };`],
  ['a.ts', 'const secret = `${prefix}-${id}`, url = `https://${user}:${password}@host`;'],
  ['a.ts', `if (pem.startsWith('${begin}')) return parseTheKeyWithAVeryLongFunctionNameIndeedYes(pem);`],
  ['a.ts', `import task from '../services/parser/sk-learning-rate-scheduler-version-2';`],
  [
    'package.json',
    `{"jsonwebtoken": "^9.0.2", "./secret": "./src/hidden.js", "#password": "src/check.js", "@app/secret": "workspace:*"}`,
  ],
  ['a.yaml', 'password: ${{ secrets.DB }}\nid-token: write\nsecret: true\napi_key: !vault x'],
  ['a.yaml', 'secret: |\n  ${{ secrets.KEY }}\npassword:\n  description: Yours'],
  ['a.py', `field("password", "Password"); form.get("password", "nothing")`],
  ['a.sh', 'export DB_PASSWORD="$1" API_KEY=$(cat key)'],
])('leaves ordinary %s alone: %s', (fileName, text) => {
  expect(maskSecrets(text, fileName)).toBe(text);
});

test('keeps lines, and changes nothing the second time', () => {
  const piece = fc.constantFrom(
    ...MASKED.map((row) => row[1]!),
    'password',
    'token',
    '=',
    ': ',
    '"',
    "'",
    '\n',
    ' ',
    'x1y2z3w4',
  );
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 8 }), fc.constantFrom('a.ts', 'a.yaml'), (pieces, fileName) => {
      const text = pieces.join(' ');
      const masked = maskSecrets(text, fileName);
      expect(masked.split('\n').length).toBe(text.split('\n').length);
      expect(maskSecrets(masked, fileName)).toBe(masked);
    }),
    { seed: 1, numRuns: 2000 },
  );
});
