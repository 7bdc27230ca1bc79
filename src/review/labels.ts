// Answers as a labelled sample, for `l2ga evaluate` and the retraining gate.
import { slotKey } from '../pair/slot-name.js';
import type { LabelledPair, Truth } from '../pair/labelled.js';
import { contentId, identityOf } from '../pair/pair.js';
import { type Answer, valueOf } from './answer.js';
import type { AnswerBook } from './answer-book.js';
import { decide, isCheckedByPerson } from './decide.js';

type Label = Answer & Required<Pick<Answer, 'listing'>>;

/** For each change that a person has settled, the last answer. Oldest first. */
export function checkedAnswers(book: AnswerBook): Answer[] {
  return [...book.byChange.values()]
    .map(decide)
    .flatMap((outcome) =>
      outcome?.kind !== 'conflict' && isCheckedByPerson(outcome) ? outcome!.answers.slice(-1) : [],
    )
    .sort((a, b) => (a.at ?? '').localeCompare(b.at ?? ''));
}

/** One labelled pair for each identity: the crawl of it that was reviewed last. `answers` are oldest first. */
export function labelledPairsOf(answers: readonly Answer[]): LabelledPair[] {
  const byIdentity = new Map<string, Label[]>();
  for (const label of answers.filter((answer): answer is Label => answer.listing !== undefined)) {
    const earlier = byIdentity.get(identityOf(label)) ?? [];
    const sameCrawl = earlier.filter(({ listing }) => contentId(listing) === contentId(label.listing));
    byIdentity.set(identityOf(label), [label, ...sameCrawl]);
  }
  return [...byIdentity.values()]
    .map((ofPair) => {
      const [{ id, source, listing }] = ofPair;
      const slots = [...new Set(ofPair.map(({ slot }) => slotKey(slot)))];
      const truth = slots.flatMap((key) => truthOf(ofPair.filter(({ slot }) => slotKey(slot) === key)) ?? []);
      return { id, source: source || undefined, category: listing.category, text: listing.text, mr: listing.mr, truth };
    })
    .filter(({ truth }) => truth.length > 0);
}

/** What the answers on one slot, newest first, prove. A label is for a whole slot, which one item of many may not settle. */
function truthOf(labels: Label[]): Truth | undefined {
  const [{ slot, listing }] = labels;
  const items = listing.mr.filter((item) => slotKey(item.slot) === slotKey(slot)).length;
  const relevant = items > 0 ? labels.filter(({ verdict }) => verdict !== 'missing') : labels;
  if (relevant.length === 0) return undefined;

  const accepted = relevant.filter(({ decision }) => decision === 'accepted');
  if (items > 1) {
    return relevant.some(({ decision }) => decision === 'rejected') ? { slot, verdict: 'supported' } : undefined;
  }
  if (accepted.length === 0) {
    if (items === 0) return { slot, verdict: 'absent' };
    return { slot, verdict: relevant[0].decision === 'silent' ? 'unmentioned' : 'supported' };
  }
  if (valueOf(accepted[0]) === null) return { slot, verdict: 'unmentioned' };
  return {
    slot,
    verdict: items === 0 ? 'missing' : 'contradicted',
    spans: accepted.flatMap((label) => label.listing.spans),
    accept: accepted.flatMap((label) => valueOf(label) ?? []),
  };
}
