// The values that may stand beside a slot's name.
import type { Token } from '../../text/tokens.js';
import type { PairContext } from '../context.js';
import { type Propose, SOURCES } from './candidate.js';
import { quantityAt } from './spans.js';

const MAX_VALUE_WORDS = 16;

/** Crawlers glue lines together: `Colour: redWeight: 2 kg`. */
const startsGluedLine = ({ glued, term }: Token): boolean => glued && term.shape === 'Aa';

/** Proposes what stands after and before each slot's name, at several lengths. */
export function proposeByName(context: PairContext, propose: Propose): void {
  const { pair } = context;
  const { words } = pair;
  const wholeNameStarts = new Set<number>();
  for (const matches of context.names.values())
    for (const { from, coverage, isLabel } of matches) if (coverage > 0.99 || isLabel) wholeNameStarts.add(from);

  for (const [slot, matches] of context.names) {
    for (const name of matches) {
      const source = name.isLabel ? SOURCES.label : SOURCES.name;
      if (slot.classifier?.isYesOrNo) {
        propose(slot, name, source);
        continue;
      }
      const isWhole = name.coverage > 0.99;
      const isNear = (at: number): boolean => words[at]?.clause === words[name.from].clause;
      if (slot.quantityShare > 0.5 && name.coverage >= 0.4) {
        const after = [0, 1, 2, 3].map((gap) => name.to + gap).filter((at) => isNear(at) || at === name.to);
        for (const side of [after, [name.from - 1, name.from - 2].filter(isNear)]) {
          const at = side.find((each) => words[each]?.term.kind === 'number');
          if (at !== undefined) propose(slot, quantityAt(pair, at), side === after ? source : SOURCES.name);
        }
      }
      if (!name.isLabel && (slot.quantityShare > 0.5 || name.coverage < 0.6)) continue;

      for (let from = name.from - 1; !name.isLabel && from >= name.from - 2 && isNear(from); from--)
        if (!words[from].term.isStopword) propose(slot, { from, to: name.from }, source);
      let from = name.to;
      while (!name.isLabel && from < name.to + 2 && words[from]?.term.isStopword) from++;
      if (from >= words.length || !(name.isLabel || isNear(from))) continue;
      const longest = name.isLabel || isWhole ? MAX_VALUE_WORDS : 1;
      for (let to = from + 1, breaks = 0; to <= from + longest; to++) {
        const next = words[to] as Token | undefined;
        const symbol = context.symbolAfter(to - 1);
        if (symbol === ':') break;
        const isEnd = !next || next.line !== words[from].line || symbol === '.' || startsGluedLine(next);
        const isBreak = isEnd || wholeNameStarts.has(to) || next.clause !== words[to - 1].clause;
        const isShort = to - from <= (name.isLabel ? 3 : 2) && !words[to - 1].term.isStopword;
        if (isShort || isBreak) propose(slot, { from, to }, source);
        if (isEnd || (isBreak && ++breaks === (name.isLabel ? 8 : 3))) break;
      }
    }
  }
}
