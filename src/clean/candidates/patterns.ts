// Candidates that look, or stand, as the slot's values do in other texts.
import type { SlotData } from '../../align/lexicon/data.js';
import { PhrasingIndex } from '../../align/lexicon/phrasings.js';
import type { Slot } from '../../align/lexicon/slot.js';
import { packAt } from '../../text/search.js';
import type { PairContext } from '../context.js';
import type { Paraphrase, SlotProfile } from '../corpus/profile.js';
import { type Propose, SOURCES } from './candidate.js';
import { SlotIndex } from './slot-index.js';
import { codesIn, measureAt, quantityAt } from './spans.js';

/** A slot gets candidates of a kind if this share of its values are of that kind. */
const COMMON_SHARE = 0.3;
const MAX_OPENING_WORDS = 3;
/** Bounds on the work for a long text. A later code is still found by the slot's name or neighbours. */
const MAX_CODES = 4;
/** A weaker paraphrase is looked for only where the table has the slot. */
const STRONG_SIGNIFICANCE = 6;

export class PatternIndex {
  private readonly byBase: SlotIndex<{ slot: Slot }>;
  private readonly byMeasure: SlotIndex<{ slot: Slot; factor: number }>;
  private readonly bySuffix: SlotIndex<{ slot: Slot }>;
  private readonly byNeighbour: SlotIndex<{ slot: Slot; side: 'before' | 'after' }>;
  /** By `opening` and `code`. */
  private readonly byKind: SlotIndex<{ slot: Slot }>;
  private readonly byParaphrase = new PhrasingIndex<{ slot: Slot; paraphrase: Paraphrase }>();

  constructor(slots: readonly Slot[], profiles: readonly SlotProfile[]) {
    const index = <T extends { pattern: string }>(
      patternsOf: (profile: SlotProfile, data: SlotData) => T[],
    ): SlotIndex<T & { slot: Slot }> =>
      new SlotIndex(
        slots.flatMap((slot) => patternsOf(profiles[slot.index], slot.data).map((each) => ({ slot, ...each }))),
      );
    const plain = (patterns: Iterable<string>): { pattern: string }[] =>
      Array.from(patterns, (pattern) => ({ pattern }));
    this.byBase = index(({ amounts }, { shapes }) =>
      plain(new Set([...shapes.flatMap(([shape]) => /^#(\S+)/.exec(shape)?.[1] ?? []), ...Object.keys(amounts)])),
    );
    this.byMeasure = index(({ measures }) => measures.map(([pattern, factor]) => ({ pattern, factor })));
    this.bySuffix = index(({ suffixes }) => plain(suffixes));
    this.byNeighbour = index((profile) =>
      (['before', 'after'] as const).flatMap((side) => profile[side].map((pattern) => ({ pattern, side }))),
    );
    this.byKind = index(({ codeShare = 0 }, { matched, zones }) =>
      Object.entries({ opening: zones.opening, code: codeShare }).flatMap(([pattern, share]) =>
        matched >= 3 && share >= COMMON_SHARE ? [{ pattern }] : [],
      ),
    );
    for (const slot of slots)
      for (const paraphrase of profiles[slot.index].paraphrases)
        this.byParaphrase.add(paraphrase.key, { slot, paraphrase });
  }

  propose(context: PairContext, propose: Propose): void {
    const { pair, lexicon } = context;
    const { words } = pair;
    words.forEach(({ term }, at) => {
      if (term.amount !== undefined) this.proposeQuantity(context, at, term.amount, propose);
      for (const { slot, side } of this.byNeighbour.get(term.stem, context)) {
        const step = side === 'before' ? 1 : -1;
        const next = words[at + step];
        if (next?.line !== words[at].line || next.term.isStopword) continue;
        const isNumber = next.term.kind === 'number';
        if (isNumber ? slot.quantityShare < 0.1 : slot.quantityShare > 0.9) continue;
        const range = isNumber ? quantityAt(pair, at + step) : { from: at + step, to: at + step + 1 };
        propose(slot, slot.widen(pair, range), SOURCES.neighbour);
      }
    });
    const [opening, coded] = [this.byKind.get('opening', context), this.byKind.get('code', context)];
    for (let to = 1; to <= Math.min(words.length, MAX_OPENING_WORDS) && words[to - 1].clause === words[0].clause; to++)
      for (const { slot } of opening) propose(slot, slot.widen(pair, { from: 0, to }), SOURCES.opening);
    if (coded.length)
      for (const code of codesIn(pair).slice(0, MAX_CODES))
        for (const { slot } of coded) propose(slot, code, SOURCES.code);
    for (const found of this.byParaphrase.find(words)) {
      const { slot, paraphrase } = found.entry;
      if (paraphrase.significance < STRONG_SIGNIFICANCE && !context.items.has(slot)) continue;
      const meant = lexicon.parser.value(paraphrase.value);
      // Negated words for yes say no.
      const no =
        meant.truth &&
        pair.hedges.isNegated(found) &&
        (slot.classifier?.values.find(({ truth }) => truth === false) ?? lexicon.parser.truthValue(false));
      propose(slot, found, SOURCES.paraphrase, { paraphrase, value: no || meant });
    }
  }

  private proposeQuantity(context: PairContext, at: number, amount: number, propose: Propose): void {
    const { pair, lexicon } = context;
    const { words } = pair;
    const { unit, surface } = words[at].term;
    const range = { from: at, to: at + 1 };
    const valueOf = (size: number, unitName = ''): ReturnType<typeof lexicon.parser.value> =>
      lexicon.parser.value(`${Number(size.toPrecision(10))} ${unitName}`.trim());
    if (unit) {
      const [whole, pack] = [quantityAt(pair, at), packAt(words, at)];
      for (const { slot } of this.byBase.get(unit.base, context)) {
        propose(slot, whole, SOURCES.quantity);
        if (pack) propose(slot, pack, SOURCES.quantity, { value: valueOf(pack.count * amount, unit.name) });
      }
    }
    const measure = measureAt(words, at);
    if (measure === undefined) return;
    for (const { slot } of this.bySuffix.get(measure, context))
      propose(slot, { from: at, to: at + 2 }, SOURCES.quantity);
    for (const { slot, factor } of this.byMeasure.get(measure, context)) {
      if (factor === 1) propose(slot, range, SOURCES.quantity, { value: valueOf(amount) });
      else {
        const size = amount * factor;
        const tolerance = factor * roundingOf(surface) + 0.01 * size;
        const value = valueOf(size < 100 && factor < 1 ? Number(size.toFixed(1)) : Math.round(size));
        propose(slot, range, SOURCES.quantity, { value, tolerance });
      }
    }
  }
}

/** Half of the last digit's place: `1.5` is anything from 1.45 to 1.55. */
export const roundingOf = (spelling: string): number =>
  0.5 / 10 ** (/[.,](\d\d?)(?!\d)/.exec(spelling)?.[1].length ?? 0);
