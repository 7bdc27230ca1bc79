// Step 2 of a finding: the few slots, spans and values that the text may be stating. They come from the table of
// wordings, from L2GA, from the table's own values, and from beside the slots' names.
import type { Span } from '../align/alignment.js';
import { agrees, holds } from '../align/matching.js';
import type { ParsedItem, ParsedPair } from '../align/parse.js';
import type { NameMatch } from '../align/slots/names.js';
import { LISTINGS, type Slot } from '../align/slots/slot.js';
import { countOf } from '../align/tally.js';
import { type Filler, fillersIn, isNumberBlank } from '../align/wordings/blanks.js';
import { type Hit, ownMatches, valueOf } from '../align/wordings/hits.js';
import { precisionOf, usageOf, USES, type Wording } from '../align/wordings/table.js';
import type { Range } from '../text/compare.js';
import { joinsCode } from '../text/figures.js';
import { shareWithin } from '../text/relation.js';
import { type Candidate, CandidateSet } from './candidate-set.js';
import type { PairContext } from './context.js';

// These bounds save the scorer's time. The benchmark's ceiling counts what they lose.

/** A run of words with this marginal for a slot is a candidate; with the lower one, a wording among them is. */
const LEAST_MARGINAL = { span: 0.1, wording: 0.03 };
/** Without L2GA's backing, a wording needs this precision. */
const LEAST_PRECISION = { spelling: 0.15, blank: 0.4, paraphrase: 0.9, quote: 0.15 };
/** And of all the texts that have it, this share of tables must have its value. */
const LEAST_USAGE = 0.015;
const MAX_MATCHES = 5;
const MAX_SPAN_WORDS = 12;

export function candidatesOf(context: PairContext): Candidate[] {
  const { pair, lexicon, alignment } = context;
  const found = new CandidateSet(context);
  const fillers = fillersIn(pair);
  const hits = lexicon.wordings.find(pair, fillers, (wording) => isKnown(wording, context));
  // Those that give a value come first, so that the others add to their evidence.
  const [giving, plain] = [hits.filter(givesValue), hits.filter((hit) => !givesValue(hit))];
  for (const hit of giving) if (isPromising(hit, context)) found.addHit(hit);
  for (const [slot, items] of context.items) {
    for (const item of items) {
      item.matches = ownMatches(item, giving, pair);
      addMatches(item, slot, found, context);
    }
  }
  for (const names of context.names.values()) for (const name of names) addBeside(name, fillers, found, context);
  for (const span of alignment.possibleSpans(LEAST_MARGINAL.span)) {
    const core = coreOf(span, context);
    if (core.from < core.to) found.add(lexicon.slots[span.slot], core);
  }
  for (const hit of plain) if (isPromising(hit, context)) found.addHit(hit);
  for (const hit of hits) found.noteHit(hit);

  for (const candidate of found.all) {
    const items = context.itemsOf(candidate.slot);
    if (!items.length) continue;
    candidate.item =
      items.find((item) => holds(item, candidate.value)) ??
      items.find((item) => item.matches.some((match) => match === candidate.match) || isPartOf(candidate, item, pair));
  }
  return found.all;
}

const givesValue = ({ filler, wording }: Hit): boolean => !filler || wording.value !== undefined;

/** True if the value says nothing that the item's does not: `Series 5` of `Series 5 Home`, or 15 of 15.6. */
function isPartOf({ from, to, value }: Candidate, { value: own }: ParsedItem, { words }: ParsedPair): boolean {
  // The text says how exact a figure is, however tables spell it.
  const isSameWord = to - from === 1 && value.words.length === 1 && value.words[0].term.key === words[from].term.key;
  return own.truth === undefined && shareWithin(isSameWord ? [words[from]] : value.words, own.words) === 1;
}

/** What only the pair's own fold has shown is not known to it. */
function isKnown(wording: Wording, context: PairContext): boolean {
  const fold = context.foldFor(wording);
  if (countOf(wording.tally, USES.agreed, fold)) return true;
  if (wording.value === undefined || wording.source !== 'spelling') return false;
  const { key } = context.pair.parser.value(wording.value);
  return countOf(context.lexicon.slots[wording.slot].values.get(key)?.tally, LISTINGS.listed, fold) > 0;
}

function isPromising(hit: Hit, context: PairContext): boolean {
  const { wording } = hit;
  const fold = context.foldFor(wording);
  if (usageOf(wording, fold) >= LEAST_USAGE && precisionOf(wording, fold) >= LEAST_PRECISION[wording.source])
    return true;
  if (!givesValue(hit)) return context.alignment.mean(hit, wording.slot) >= LEAST_MARGINAL.span;
  if (context.alignment.peak(hit, wording.slot) >= LEAST_MARGINAL.wording) return true;
  const items = context.itemsOf(context.lexicon.slots[wording.slot]);
  return items.length > 0 && !hit.filler && items.some((item) => holds(item, valueOf(hit, context.pair)));
}

function addMatches(item: ParsedItem, slot: Slot, found: CandidateSet, { pair }: PairContext): void {
  for (const match of item.matches.slice(0, MAX_MATCHES)) {
    const isWhole = match.coverage === 1 && !item.value.members.length;
    for (const candidate of found.add(slot, match, isWhole ? item.value : undefined, true))
      if (agrees(item, match, candidate.value, pair) || isPartOf(candidate, item, pair)) candidate.match = match;
  }
}

/** A slot gets candidates of a kind from its name if this share of its values are of that kind. */
const COMMON_SHARE = 0.1;

/** Proposes what stands after a slot's name, and before it. Beside a part of a name, that is only a number. */
function addBeside(name: NameMatch, fillers: Filler[][], found: CandidateSet, { pair }: PairContext): void {
  const { words, hedges, parser } = pair;
  const { slot, isLabel } = name;
  if (slot.isYesOrNo) return void found.add(slot, name, parser.truthValue(hedges.isAffirmed(name) !== name.isNegated));
  const isNear = (at: number): boolean => at >= 0 && at < words.length && words[at].clause === words[name.from].clause;

  if (slot.numberShare >= COMMON_SHARE) {
    // A number may stand a few words off: `length along the back 97 cm`, `2 large beds`.
    for (const [start, step, reach] of [
      [name.to, 1, 4],
      [name.from - 1, -1, isLabel ? 0 : 2],
    ]) {
      for (
        let at = start, gap = 0;
        gap < reach && (isNear(at) || (isLabel && !gap && at < words.length));
        at += step, gap++
      ) {
        const filler = fillers[at].find(({ kind }) => isNumberBlank(kind));
        if (filler && (!gap || slot.numberShare > 0.5)) found.add(slot, filler);
        if (filler) break;
      }
    }
  }
  if (!isLabel && (name.coverage < 0.99 || slot.numberShare > 1 - COMMON_SHARE)) return;
  let next = name.to;
  while (!isLabel && next < name.to + 2 && isNear(next) && words[next].term.isStopword) next++;
  if (next < words.length && (isLabel || isNear(next)))
    for (const filler of fillers[next]) if (!isNumberBlank(filler.kind)) found.add(slot, filler);
  for (let from = name.from - 1; !isLabel && from >= name.from - 2 && isNear(from); from--)
    for (const filler of fillers[from])
      if (filler.to === name.from && !isNumberBlank(filler.kind)) found.add(slot, filler);
}

/** A span without its doubtful edges, and with the rest of any code that it cuts into. */
function coreOf(span: Span, { alignment, pair }: PairContext): Range {
  const { words } = pair;
  const least = 0.4 * alignment.peak(span, span.slot);
  const isEdge = (at: number): boolean =>
    alignment.probabilityAt(at, span.slot) < least || (words[at].term.isStopword && words[at].term.shape === 'a');
  const goesOn = (at: number): boolean =>
    joinsCode(pair, at) &&
    words[at].glued &&
    words[at].term.kind !== words[at - 1].term.kind &&
    !words[at - 1].term.unit;
  let { from, to } = span;
  while (from < to && isEdge(from)) from++;
  while (from < to && isEdge(to - 1)) to--;
  while (from < to && to - from < MAX_SPAN_WORDS && goesOn(from)) from--;
  while (from < to && to - from < MAX_SPAN_WORDS && goesOn(to)) to++;
  return { from, to };
}
