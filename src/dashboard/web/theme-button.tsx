import type { VNode } from 'preact';
import type { Theme } from './theme.js';

export function ThemeButton({ theme, onChoose }: { theme: Theme; onChoose: (theme: Theme) => void }): VNode {
  const other = theme === 'dark' ? 'light' : 'dark';
  return (
    <button class="button theme" aria-label={`Use the ${other} theme`} onClick={() => onChoose(other)}>
      ◐
    </button>
  );
}
