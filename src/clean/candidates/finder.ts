// Step 2 of a finding: every slot, span and value that the text may be stating. This step is for recall.
import { NO_SLOT, type Span } from '../../align/alignment.js';
import { type EnumClassifier, contextOf } from '../../align/lexicon/enum-classifier.js';
import type { Lexicon } from '../../align/lexicon/lexicon.js';
import { precisionOf } from '../../align/lexicon/phrases.js';
import type { Slot } from '../../align/lexicon/slot.js';
import { entryOf } from '../../util/frequencies.js';
import { overlaps, phraseKey, type Range } from '../../text/compare.js';
import { hashOf, mix } from '../../util/hash.js';
import type { Token } from '../../text/tokens.js';
import type { PairContext } from '../context.js';
import type { SlotProfile } from '../corpus/profile.js';
import { proposeByName } from './by-name.js';
import { type Candidate, type Propose, type Reading, SOURCES } from './candidate.js';
import { NameIndex } from './names.js';
import { PatternIndex } from './patterns.js';

/** A run of words with this probability of stating a slot is a candidate. */
const LEAST_NETWORK_PROBABILITY = 0.04;
/** Bounds the work for a long text that names many values of one slot. */
const MAX_CANDIDATES = 300;
const LEAST_PRECISION = 0.04;
const MAX_TABLE_MATCHES = 8;

/** One pair's candidates, by slot. Words that several sources propose for one value are one candidate. */
export class Candidates {
  readonly bySlot = new Map<Slot, Candidate[]>();
  private readonly byPlace = new Map<number, Candidate>();
  private readonly valueProbabilities = new Map<number, Reading>();
  private last: (Range & { span: Token[]; hash: number }) | undefined;

  constructor(private readonly context: PairContext) {}

  readonly propose: Propose = (slot, range, source, reading) => {
    const { pair, lexicon } = this.context;
    const own = entryOf(this.bySlot, slot, () => []);
    if (own.length >= MAX_CANDIDATES && source < SOURCES.network) return;
    const { from, to } = range;
    const phrase = lexicon.phrases.find(slot.index, pair.words, range);
    const spelled =
      reading?.value || phrase?.spelling === undefined ? undefined : lexicon.parser.value(phrase.spelling);
    const {
      value = spelled,
      valueProbabilities,
      paraphrase,
      tolerance,
      match,
    } = reading ?? this.enumValueAt(slot, range, source) ?? {};
    const { span, hash } = this.wordsAt(range);
    const words = value?.words ?? span;
    const valueHash = value?.hash ?? hash;
    const place = mix(mix(mix(slot.hash, valueHash), from), to);
    const same = this.byPlace.get(place);
    if (same?.slot === slot && same.from === from) {
      same.sources |= source;
      same.valueProbabilities ??= valueProbabilities;
      same.paraphrase ??= paraphrase;
      same.match ??= match;
      return;
    }
    let wordingHash = valueHash;
    for (let at = from; at < to; at++) wordingHash = mix(wordingHash, pair.words[at].term.hash);
    const candidate: Candidate = {
      from,
      to,
      slot,
      sources: source,
      phrase,
      span,
      words,
      value,
      valueHash,
      wordingHash,
      valueProbabilities,
      paraphrase,
      tolerance,
      match,
      agreement: NaN,
      contextAgreement: NaN,
      roughScore: NaN,
    };
    this.byPlace.set(place, candidate);
    own.push(candidate);
  };

  /** The same words are proposed for many slots in a row. */
  private wordsAt({ from, to }: Range): { span: Token[]; hash: number } {
    if (this.last?.from !== from || this.last.to !== to) {
      const span = this.context.pair.words.slice(from, to);
      this.last = { from, to, span, hash: hashOf(phraseKey(span)) };
    }
    return this.last;
  }

  /** For a slot with few values, the one that the words mean, unless they plainly spell one or are a new one. */
  private enumValueAt(slot: Slot, range: Range, source: number): Reading | undefined {
    const { context } = this;
    const { pair, lexicon } = context;
    const { classifier } = slot;
    if (!classifier) return undefined;
    if (!classifier.isYesOrNo) {
      const spelling = lexicon.phrases.find(slot.index, pair.words, range)?.spelling;
      if (spelling !== undefined && !pair.hedges.isNegated(range, 3)) {
        const spelled = classifier.indexOf(lexicon.parser.value(spelling));
        return spelled < 0
          ? undefined
          : {
              value: classifier.values[spelled],
              valueProbabilities: classifier.values.map((_, v) => Number(v === spelled)),
            };
      }
      const isNew = pair.words.slice(range.from, range.to).every(({ term }) => !lexicon.shareOf(term.key));
      if (isNew || !(source & (SOURCES.known | SOURCES.network | SOURCES.paraphrase))) return undefined;
    }
    return entryOf(this.valueProbabilities, mix(mix(slot.hash, range.from), range.to), () =>
      this.classify(slot, classifier, range),
    );
  }

  private classify(slot: Slot, classifier: EnumClassifier, range: Range): Reading {
    const { context } = this;
    const { pair, alignment } = context;
    const isForeign = (at: number): boolean =>
      ![slot.index, NO_SLOT].includes(alignment.slotAt(at)) ||
      context.claimsOn({ from: at, to: at + 1 }, slot).length > 0;
    const hasSuffix = context.namesOf(slot).some((name) => name.isNegated && overlaps(name, range));
    const valueProbabilities = classifier.read(contextOf(pair, range, isForeign, hasSuffix));
    return {
      value: classifier.values[valueProbabilities.indexOf(Math.max(...valueProbabilities))],
      valueProbabilities,
    };
  }
}

export class CandidateFinder {
  readonly names: NameIndex;
  private readonly patterns: PatternIndex;

  constructor(
    private readonly lexicon: Lexicon,
    profiles: readonly SlotProfile[],
  ) {
    this.names = new NameIndex(lexicon.slots, lexicon.parser.language.negatingSuffixes);
    this.patterns = new PatternIndex(lexicon.slots, profiles);
  }

  /** The candidates that owe nothing to the table's own values, nor to the network, which has learned from them. */
  fromText(context: PairContext): Candidates {
    const { pair } = context;
    const { slots, phrases } = this.lexicon;
    const candidates = new Candidates(context);
    const { propose } = candidates;
    proposeByName(context, propose);
    for (const hit of phrases.hits(pair.words, pair.fold)) {
      const [slot, { term }] = [slots[hit.phrase.slot], pair.words[hit.from]];
      // A `2` is a value of hundreds of slots, and so is a word that hardly ever agrees with one. Where the table lacks
      // the slot, these are left to its name, its neighbours and the network.
      const isBare = hit.to - hit.from === 1 && term.kind === 'number' && !term.unit && term.key.length < 3;
      if ((isBare || precisionOf(hit.phrase) < LEAST_PRECISION) && !context.items.has(slot)) continue;
      propose(slot, hit, SOURCES.known);
      const wide = slot.classifier ? hit : slot.widen(pair, hit);
      if (wide.to - wide.from > hit.to - hit.from) propose(slot, wide, SOURCES.code);
    }
    for (const trigger of this.lexicon.triggersIn(pair))
      for (const slot of trigger.slots) propose(slots[slot], trigger, SOURCES.paraphrase);
    this.patterns.propose(context, propose);
    return candidates;
  }

  all(context: PairContext): Candidates {
    const { pair, alignment, lexicon } = context;
    const candidates = this.fromText(context);
    const { propose } = candidates;
    for (const span of alignment.possibleSpans(LEAST_NETWORK_PROBABILITY)) {
      const slot = lexicon.slots[span.slot];
      for (const core of coresOf(context, span))
        propose(slot, slot.classifier ? core : slot.widen(pair, core), SOURCES.network);
    }
    for (const [slot, items] of context.items) {
      for (const item of items) {
        for (const match of item.matches.slice(0, MAX_TABLE_MATCHES)) {
          if (item.value.truth !== undefined) {
            const truth = !pair.hedges.isNegated(match);
            const value = truth === item.value.truth ? item.value : lexicon.parser.truthValue(truth);
            propose(slot, match, SOURCES.table, slot.classifier?.isYesOrNo ? undefined : { value, match });
            continue;
          }
          const isPart = match.fit === 'partial' || item.value.members.length > 0;
          const other = context.otherValueAt.get(match);
          if (other) propose(slot, slot.widen(pair, other), SOURCES.neighbour);
          else propose(slot, match, SOURCES.table, isPart ? { match } : { value: item.value, match });
        }
      }
    }
    return candidates;
  }
}

/** A span without its doubtful edges; and without those that run into another slot's value, if that is less. */
function coresOf(context: PairContext, span: Span): Range[] {
  const { alignment, pair, lexicon } = context;
  const trimmed = ({ from, to }: Range, isEdge: (at: number) => boolean): Range => {
    while (from < to && isEdge(from)) from++;
    while (from < to && isEdge(to - 1)) to--;
    return { from, to };
  };
  const least = 0.4 * alignment.peak(span, span.slot);
  const core = trimmed(span, (at) => {
    const { isStopword, shape } = pair.words[at].term;
    return alignment.probabilityAt(at, span.slot) < least || (isStopword && shape === 'a');
  });
  const own = trimmed(core, (at) => context.claimsOn({ from: at, to: at + 1 }, lexicon.slots[span.slot]).length > 0);
  return [core, own].filter(({ from, to }) => from < to);
}
