import { Download } from 'lucide-react';
import type { ReactNode } from 'react';
import { useAction } from '../../api/operations.ts';
import { useRepo } from '../../api/view.ts';
import { Button } from '../../ui/button.tsx';
import { counted } from '../../ui/format.tsx';
import { Menu, MenuItem } from '../../ui/menu.tsx';
import { toast } from '../../ui/toast.tsx';
import { useFilter } from './filters.tsx';

const FORMATS = [
  { format: 'json', label: 'JSON', ending: 'json' },
  { format: 'markdown', label: 'Markdown', ending: 'md' },
  { format: 'sarif', label: 'SARIF', ending: 'sarif' },
] as const;

/** Saves what the filters choose. */
export function ExportMenu(): ReactNode {
  const repo = useRepo();
  const filter = useFilter();
  const exporting = useAction('export_findings');
  const start = ({ format, ending }: (typeof FORMATS)[number]): void =>
    exporting.mutate(
      { repo, format, ...filter },
      {
        onSuccess({ text, count }) {
          save(`${repo}-findings.${ending}`, text);
          toast(`Exported ${counted(count, 'finding')}.`);
        },
      },
    );
  return (
    <Menu
      align="end"
      trigger={
        <Button icon={Download} isBusy={exporting.isPending}>
          Export
        </Button>
      }
    >
      {FORMATS.map((each) => (
        <MenuItem key={each.format} onSelect={() => start(each)}>
          {each.label}
        </MenuItem>
      ))}
    </Menu>
  );
}

function save(name: string, text: string): void {
  // With a type of text, a browser may add an ending of its own.
  const href = URL.createObjectURL(new Blob([text], { type: 'application/octet-stream' }));
  Object.assign(document.createElement('a'), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
