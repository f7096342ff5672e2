'use client';

import { parseAsStringLiteral, useQueryState } from 'nuqs';
import type { ReactNode } from 'react';
import { Screen } from '../../ui/layout.tsx';
import { Segmented } from '../../ui/tabs.tsx';
import { Describe } from './describe.tsx';
import { Question } from './question.tsx';

const MODES = [
  { value: 'question', label: 'Ask a question' },
  { value: 'describe', label: 'Describe a feature' },
] as const;
const MODE = parseAsStringLiteral(MODES.map(({ value }) => value)).withDefault('question');

export function AskScreen(): ReactNode {
  const [mode, setMode] = useQueryState('mode', MODE);
  const isQuestion = mode === 'question';
  return (
    <Screen
      title="Ask"
      description={
        isQuestion ? 'Every answer comes with the code behind it.' : 'Say what the code does, and see where it does it.'
      }
      actions={<Segmented label="What to do" options={MODES} value={mode} onChange={setMode} />}
    >
      {isQuestion ? <Question /> : <Describe />}
    </Screen>
  );
}
