import type { ParsedItem, Value } from '../align/parse.js';
import { formOf, type Slot } from '../align/slots/slot.js';
import type { Tally } from '../align/tally.js';
import { type Hit, valueAt, valueOf } from '../align/wordings/hits.js';
import { precisionOf, type Wording } from '../align/wordings/table.js';
import type { Range } from '../text/compare.js';
import { shareWithin } from '../text/relation.js';
import type { Match } from '../text/search.js';
import { MONEY } from '../text/units.js';
import { entryOf, Frequencies } from '../util/frequencies.js';
import type { PairContext } from './context.js';

/** Words that may state a value of a slot. */
export interface Candidate extends Range {
  slot: Slot;
  value: Value;
  /** How often the slot's tables have the value. */
  listings: Tally | undefined;
  /** The most precise of its wordings: without a blank and with one, as counted in tables and in readings. */
  wording: Wording | undefined;
  frame: Wording | undefined;
  quotedWording: Wording | undefined;
  quotedFrame: Wording | undefined;
  /** The table's item that has this value, or says it more exactly. */
  item: ParsedItem | undefined;
  /** How the words spell that item's value. */
  match: Match | undefined;
  /** By the scorer: that the words state the value, of this product. */
  probability: number;
}

/** Bounds the work for a long text that names many values of one slot. */
const MAX_PER_SLOT = 300;

/** One pair's candidates. Words that several sources propose for one value are one candidate. */
export class CandidateSet {
  readonly all: Candidate[] = [];
  private readonly byStart: (Candidate[] | undefined)[];
  private readonly counts = new Frequencies<Slot>();
  /** The same words are proposed for many slots. */
  private readonly spelled = new Map<number, Value>();

  constructor(private readonly context: PairContext) {
    this.byStart = new Array<undefined>(context.pair.words.length);
  }

  addHit(hit: Hit): void {
    const { lexicon, pair } = this.context;
    this.add(lexicon.slots[hit.wording.slot], hit, hit.wording.value === undefined ? undefined : valueOf(hit, pair));
  }

  /** Gives the wording to the candidates that it is evidence for. */
  noteHit(hit: Hit): void {
    const { wording, filler, from, to } = hit;
    const { pair, lexicon } = this.context;
    if (!this.byStart[from]?.some((each) => each.slot.index === wording.slot && each.to === to)) return;
    const role = wording.source === 'quote' ? (filler ? 'quotedFrame' : 'quotedWording') : filler ? 'frame' : 'wording';
    const fold = this.context.foldFor(wording);
    const value = wording.value === undefined ? undefined : valueOf(hit, pair);
    for (const candidate of this.find(lexicon.slots[wording.slot], hit, value)) {
      const best = candidate[role];
      if (!best || precisionOf(wording, fold) > precisionOf(best, fold)) candidate[role] = wording;
    }
  }

  /** With no `value`, the words stand for whatever they spell. Gives the candidates that they now are. */
  add(slot: Slot, range: Range, value?: Value, isPastLimit = false): Candidate[] {
    const same = this.find(slot, range, value);
    if (same.length || (!value && slot.isYesOrNo) || (this.counts.of(slot) >= MAX_PER_SLOT && !isPastLimit))
      return same;
    const { key, words } = value ?? this.valueAt(range);
    // A price is a table's bare number only where the slot holds prices.
    const isOtherKind = !value && words[0].term.unit === MONEY && !slot.forms.of(formOf(words));
    const known = isOtherKind ? undefined : slot.values.get(key);
    const candidate: Candidate = {
      from: range.from,
      to: range.to,
      slot,
      value: value ?? (known ? this.context.pair.parser.value(known.spelling) : this.valueAt(range)),
      listings: known?.tally,
      wording: undefined,
      frame: undefined,
      quotedWording: undefined,
      quotedFrame: undefined,
      item: undefined,
      match: undefined,
      probability: 0,
    };
    this.counts.add(slot);
    (this.byStart[range.from] ??= []).push(candidate);
    this.all.push(candidate);
    return [candidate];
  }

  private find(slot: Slot, range: Range, value: Value | undefined): Candidate[] {
    const isMeant = ({ key, words }: Value): boolean =>
      value
        ? key === value.key
        : key === this.valueAt(range).key || shareWithin(this.valueAt(range).words, words) === 1;
    return (
      this.byStart[range.from]?.filter((each) => each.slot === slot && each.to === range.to && isMeant(each.value)) ??
      []
    );
  }

  private valueAt(range: Range): Value {
    const { pair } = this.context;
    return entryOf(this.spelled, range.from * (pair.words.length + 1) + range.to, () => valueAt(pair, range));
  }
}
