// Step 4 of a finding: from the scorer's probabilities to verdicts. docs/model.md has this as a table.
import type { ParsedItem } from '../align/parse.js';
import type { Change } from '../pair/change.js';
import type { Verdict } from '../pair/finding.js';
import { overlaps, type Range } from '../text/compare.js';
import type { Steering } from './biases.js';
import { type Mention, spellingOf } from './mentions.js';
import type { CleanOptions } from './options.js';
import type { Question, Questions } from './questions.js';
import type { Scorer } from './scorer/scorer.js';

/** A finding, before the user's thresholds and policy. */
export interface RawFinding {
  slot: string;
  item: number | null;
  verdict: Verdict;
  textValue: string | null;
  confidence: number;
  places: readonly Range[];
  reason?: string;
  reasons?: string[];
}

/** Less likely changes are not worth the reader's time. */
export const REPORT_AT = 0.35;
/** Most candidates are less likely than this, and looking up their biases would only cost time. */
const STEERED_FROM = 0.01;
const SUPPORT_AT = 0.5;
/** A replacement must be likelier than that the item is stated, and is hardly ever likelier than this unless answers say so. */
const SETTLED_AT = 0.95;

interface ScoredChange {
  question: Question;
  places: Mention['places'];
  value: string;
  probability: number;
}

export type QuestionScorer = Pick<Scorer, 'probability' | 'reasons'>;

/** `steer` brings in the user's answers, and what they know. */
export function findingsOf(
  { items, changes }: Questions,
  scorer: QuestionScorer,
  options: CleanOptions,
  steer?: Steering,
): RawFinding[] {
  const { explain, reportAt = REPORT_AT } = options;
  const explained = (finding: RawFinding, question: Question): RawFinding =>
    explain ? { ...finding, reasons: scorer.reasons(question, finding.verdict !== 'unmentioned') } : finding;
  const statedProbabilities = items.map((question) => scorer.probability(question));
  const settled = new Set(
    items.filter((_, i) => statedProbabilities[i] > SETTLED_AT && !steer).map(({ current }) => current),
  );
  const likely = changes
    .filter(({ kind, current }) => kind === 'add' || !settled.has(current))
    .flatMap((question): ScoredChange[] => {
      const [mention, scored] = [question.mention as Mention, scorer.probability(question)];
      if (scored < (steer ? Math.min(reportAt, STEERED_FROM) : reportAt)) return [];
      const value = spellingOf(mention, question.context);
      const probability = steer?.(changeOf(question, value), scored) ?? scored;
      return probability < reportAt ? [] : [{ question, places: mention.places, value, probability }];
    })
    .sort((a, b) => b.probability - a.probability);

  const made: ScoredChange[] = [];
  const findings = items.map((question, item): RawFinding => {
    const { raw, slot: slotIndex } = question.current?.item as ParsedItem;
    const { slot, value } = raw;
    const stated = statedProbabilities[item];
    const change = likely.find((each) => each.question.kind === 'replace' && each.question.slot === question.slot);
    if (change && change.probability > stated) {
      made.push(change);
      const { places, probability: confidence } = change;
      return explained(
        { slot, item, verdict: 'contradicted', textValue: change.value, confidence, places },
        change.question,
      );
    }
    if (stated >= SUPPORT_AT) {
      const places = question.mention?.places ?? [];
      return explained({ slot, item, verdict: 'supported', textValue: value, confidence: stated, places }, question);
    }
    if (slotIndex < 0) {
      const reason = 'the model never saw this slot, and the value is not in the text';
      return { slot, item, verdict: 'unchecked', textValue: null, confidence: 0, places: [], reason };
    }
    const confidence = steer?.({ slot, verdict: 'unmentioned', before: value, after: null }, 1 - stated) ?? 1 - stated;
    return explained({ slot, item, verdict: 'unmentioned', textValue: null, confidence, places: [] }, question);
  });

  // The same words add one value at most, and a slot that holds one value gets one.
  const additions: ScoredChange[] = [];
  for (const change of likely.filter(({ question }) => question.kind === 'add')) {
    const { slot } = change.question;
    const clashes = (other: ScoredChange): boolean =>
      overlaps(other.places[0], change.places[0]) ||
      (other.question.slot === slot &&
        (!slot.data.multiValued || slot.relation(other.places[0].words, change.places[0].words) === 'related'));
    // A review lists weak changes too, and one of those must not hide a likelier addition.
    const rivals = made.filter(({ probability }) => probability >= Math.min(REPORT_AT, change.probability));
    if (!rivals.some(clashes) && !additions.some(clashes)) additions.push(change);
  }
  return findings.concat(
    additions
      .sort((a, b) => a.places[0].from - b.places[0].from)
      .map(({ question, value, places, probability: confidence }) =>
        explained(
          { slot: question.slot.data.name, item: null, verdict: 'missing', textValue: value, confidence, places },
          question,
        ),
      ),
  );
}

function changeOf({ kind, slot, current }: Question, after: string): Change {
  const replaced = kind === 'replace' ? current?.item.raw : undefined;
  return replaced
    ? { slot: replaced.slot, verdict: 'contradicted', before: replaced.value, after }
    : { slot: slot.data.name, verdict: 'missing', before: null, after };
}
