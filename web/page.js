// Text from a repository or an agent only ever becomes a text node.
const byId = (id) => document.getElementById(id);
const VERDICTS = { holds: ['good', 'holds'], broken: ['bad', 'broken'], not_checked: ['faint', 'not checked'] };
const STATES = {
  gone: 'gone',
  planned: 'does not exist yet',
  ambiguous: 'several have this name',
  unknown: 'unreadable',
};

byId('sign-in').addEventListener('submit', (event) => {
  event.preventDefault();
  attempt(async () => {
    // Unlike a cookie, this reaches no other port of this machine.
    sessionStorage.session = JSON.stringify(await post('session', { code: byId('code').value }));
    byId('code').value = '';
    await load();
  });
});
byId('reload').addEventListener('click', () => attempt(load));
attempt(load);

async function attempt(work, problem = byId('problem')) {
  problem.textContent = '';
  try {
    await work();
  } catch (error) {
    problem.textContent = error.message;
    if (!sessionStorage.session) byId('problem').textContent = error.message;
  }
  byId('sign-in').hidden = Boolean(sessionStorage.session);
  byId('signed-in').hidden = !sessionStorage.session;
}

async function post(path, input) {
  const { token } = JSON.parse(sessionStorage.session ?? '{}');
  const headers = token ? { authorization: `Bearer ${token}` } : {};
  const response = await fetch(path, { method: 'POST', headers, body: JSON.stringify(input) }).catch(() => {
    throw new Error('The server does not answer. Is codeatlas ui still running?');
  });
  const answer = await response.json();
  if (response.ok) return answer;
  if (response.status !== 401 || !token) throw new Error(answer.error.message);
  delete sessionStorage.session;
  throw new Error('Your session has ended. Sign in with a new code.');
}

async function load() {
  if (!sessionStorage.session) return;
  const decisions = [];
  let answer;
  do {
    answer = await post('v1/get_decisions', { status: 'all', budget: 200_000, offset: answer?.page.next_offset });
    decisions.push(...answer.decisions);
  } while (answer.page.next_offset);
  const waiting = decisions.filter(({ status }) => status === 'proposed');
  const counts = `${waiting.length} proposed, ${decisions.filter(({ in_force }) => in_force).length} in force`;
  const { name } = JSON.parse(sessionStorage.session);
  byId('about').textContent = `${answer.repository.name}: ${counts}. You are signed in as ${name}.`;
  const cards = [...new Set([...waiting, ...decisions])].map(card);
  const none = element('p', 'faint', 'There are no decisions yet. An agent proposes one with propose_decision.');
  byId('decisions').replaceChildren(...(cards.length > 0 ? cards : [none]));
}

function card(decision) {
  const { id, version, status, in_force, author, feature, rationale, replaces, obstacle } = decision;
  const part = (title, tag, items) =>
    items.length > 0
      ? [element('h3', '', title), element(tag, '', ...items.map((item) => element('li', '', ...item)))]
      : [];
  return element(
    'article',
    '',
    element('h2', '', decision.title),
    element(
      'p',
      'faint',
      element('strong', in_force ? 'good' : '', in_force ? `${status}, in force` : status),
      ` · ${id}, version ${version} · by ${who(author)}`,
    ),
    feature && element('p', '', 'Feature: ', ...code(feature)),
    replaces && element('p', '', `Replaces ${replaces}`),
    element('h3', '', 'Behaviour'),
    element('p', 'prose', decision.behaviour),
    ...(rationale ? [element('h3', '', 'Why'), element('p', 'prose', rationale)] : []),
    ...part('Governs', 'ul', decision.governs.map(code)),
    ...part(
      'Steps',
      'ol',
      decision.steps.map(({ text, symbol }) => (symbol ? [text, ' → ', ...code(symbol)] : [text])),
    ),
    ...part('Constraints', 'ul', decision.constraints.map(clause)),
    ...part('Prohibitions', 'ul', decision.prohibitions.map(clause)),
    ...part(
      'History',
      'ul',
      decision.events.map((event) => [`${event.status} by ${who(event.by)}`, event.reason && `: ${event.reason}`]),
    ),
    obstacle && element('p', 'bad', `It cannot be approved: ${obstacle}`),
    ...actions(decision),
  );
}

/** Each button sends the version on this card, so the server refuses one that was revised since. */
function actions({ id, version, status, in_force, obstacle }) {
  const choices = [
    status === 'proposed' && !obstacle && ['Approve', 'approve_decision', { version }],
    status === 'proposed' && ['Reject', 'reject_decision', { version }],
    status === 'approved' && ['Close as implemented', 'close_decision', { outcome: 'implemented' }],
    in_force && ['Retire', 'close_decision', { outcome: 'retired' }],
  ].filter(Boolean);
  if (choices.length === 0) return [];
  const reason = Object.assign(element('input', ''), {
    placeholder: 'Reason (optional)',
    ariaLabel: 'Reason',
    maxLength: 500,
  });
  const problem = Object.assign(element('p', ''), { role: 'alert' });
  const buttons = choices.map(([label, operation, input]) => {
    const button = element('button', '', label);
    const rule = async () => {
      await post(`v1/${operation}`, { id, ...input, reason: reason.value.trim() || undefined });
      await load();
    };
    // The second click of a double click could land on the card that has taken this one's place.
    button.addEventListener('click', ({ detail }) => detail < 2 && attempt(rule, problem));
    return button;
  });
  return [element('p', 'bar', reason, ...buttons), problem];
}

function clause({ text, check }) {
  if (!check) return [text];
  const [style, verdict] = VERDICTS[check.verdict];
  const ends = check.code.flatMap((each, index) => [index > 0 && ' → ', ...code(each)]);
  const kind = `${check.kind.replace('_', ' ')}: `;
  return [text, element('p', 'faint', kind, ...ends), element('p', style, `${verdict}: ${check.reason}`)];
}

function code({ named, state, now }) {
  const remark = state === 'moved' ? `was ${named}` : STATES[state];
  return [element('code', '', now?.id ?? named), remark && ` (${remark})`];
}

function who({ kind, name, at }) {
  return `${kind === 'person' ? name : `an agent (${name})`}, ${new Date(at).toLocaleString([], { dateStyle: 'medium', timeStyle: 'short' })}`;
}

function element(tag, className, ...children) {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children.filter(Boolean));
  return made;
}
