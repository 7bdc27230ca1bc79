import type { LeftAlone } from '../mapping/mend.js';
import type { Entry } from '../files/input.js';
import { countOf, say } from './terminal.js';

const SHOWN = 20;

/** The changes that could not be written back safely. */
export class LeftAloneLog {
  count = 0;
  private readonly lines: string[] = [];

  readonly add = (
    { file, place, pair }: Entry,
    { finding: { slot, tableValue, textValue }, reason }: LeftAlone,
  ): void => {
    if (++this.count > SHOWN) return;
    const [from, to] = [tableValue, textValue].map((value) => (value === null ? 'nothing' : JSON.stringify(value)));
    this.lines.push(`  ${file}, ${place} (${pair?.id}): ${slot} from ${from} to ${to}: ${reason}`);
  };

  /** `changes` is the file of changes, which has them all. */
  report(changes: string | undefined): void {
    if (this.count === 0) return;
    say(
      `${countOf(this.count, 'change')} could not be written back safely, and ${this.count > 1 ? 'were' : 'was'} left alone:`,
    );
    this.lines.forEach(say);
    if (this.count > SHOWN)
      say(`  and ${(this.count - SHOWN).toLocaleString('en')} more. ${changes ?? '--changes FILE'} lists them all.`);
  }
}
