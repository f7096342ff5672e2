import { Monitor, Moon, Sun } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { IconButton } from '../../ui/button.tsx';
import { Menu, MenuItem } from '../../ui/menu.tsx';
import { THEME_KEY } from './theme.ts';

const THEMES = [
  { value: 'system', label: 'Same as the system', icon: Monitor },
  { value: 'light', label: 'Light', icon: Sun },
  { value: 'dark', label: 'Dark', icon: Moon },
];

export function ThemeMenu(): ReactNode {
  const [theme, setTheme] = useState(() => document.documentElement.dataset.theme);
  const choose = (value: string): void => {
    document.documentElement.dataset.theme = value;
    localStorage.setItem(THEME_KEY, value);
    setTheme(value);
  };
  const icon = THEMES.find(({ value }) => value === theme)?.icon ?? Monitor;
  return (
    <Menu align="end" trigger={<IconButton icon={icon} label="Theme" />}>
      {THEMES.map(({ value, label, icon }) => (
        <MenuItem key={value} icon={icon} isChosen={value === theme} onSelect={() => choose(value)}>
          {label}
        </MenuItem>
      ))}
    </Menu>
  );
}
