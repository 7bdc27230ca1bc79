import type { ComponentChildren, VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Question } from '../review/desk.js';
import type { Filter } from '../views/filter.js';
import { AnswerBar, ANSWERS, canAnswer, type Action } from './answer-bar.js';
import { plural } from './format.js';
import { LoadProblem } from './load-problem.js';
import { PairCard } from './pair-card.js';
import { Card, Problem } from './parts.js';
import { Conflict, Correction, GroupExamples, Statement } from './question-card.js';
import { useReview, type Review } from './use-review.js';

interface Props {
  filter: Filter;
  audit?: boolean;
  /** Only a file's questions come in groups. */
  hasGroups?: boolean;
  /** What goes above the question, and below it. */
  above?: (review: Review) => ComponentChildren;
  below?: (review: Review) => ComponentChildren;
}

function nothingToAsk({ turn, steps }: Review): string {
  if (!turn) return 'Loading…';
  const skipped = steps.filter(({ act }) => act === 'skip').length;
  return [
    'Nothing is left to review here.',
    turn.elsewhere > 0 && `Other reviewers have ${plural(turn.elsewhere, 'question')} open.`,
    skipped > 0 && `Load the page again for the ${plural(skipped, 'question')} that you skipped.`,
  ]
    .filter(Boolean)
    .join(' ');
}

export function ReviewView({ filter, audit = false, hasGroups, above, below }: Props): VNode {
  const review = useReview(filter, audit);
  const { question, turn, steps, notice } = review;
  const [correcting, setCorrecting] = useState<Question>();
  const example = question?.examples[0];
  const finding = example?.pair.findings[example.finding];
  const canCorrect = finding && finding.textValue !== null && question?.group?.hasOneValue !== false;

  const action = (name: string, key: string, meaning: string, applies: unknown, act: () => void): Action => ({
    ...{ name, key, meaning },
    act: applies ? act : undefined,
  });
  const actions = [
    ...ANSWERS.map(({ name, key, meaning, decision }) =>
      action(name, key, meaning, finding && canAnswer(finding, decision), () => review.answer(decision)),
    ),
    action('Correct', 'c', 'Type the right value', canCorrect, () => setCorrecting(question)),
    ...(hasGroups ? [action('One by one', 'o', 'Ask about the group in parts', question?.group, review.split)] : []),
    action('Never change this slot', 'l', 'Lock the slot, in every product', question, review.lock),
    action('Skip', 's', 'Decide nothing', question, review.skip),
    action('Undo', 'u', 'Take the last answer back', steps.length > 0, review.undo),
  ];

  return (
    <>
      {above?.(review)}
      <section class="card question" aria-label="Question">
        <p aria-live="polite">{question ? <Statement question={question} /> : nothingToAsk(review)}</p>
        {question && correcting === question && (
          <Correction
            value={finding?.textValue ?? ''}
            onSave={(value) => (setCorrecting(undefined), review.answer('accepted', value))}
            onCancel={() => setCorrecting(undefined)}
          />
        )}
      </section>
      {review.error ? <Problem>{review.error}</Problem> : <LoadProblem error={review.pollError} />}
      {notice && (
        <p class="muted" role="status">
          {notice}
        </p>
      )}
      {question?.conflict && <Conflict answers={question.conflict} />}
      {question?.group ? (
        <GroupExamples examples={question.examples} size={question.group.size} />
      ) : (
        example && <PairCard key={question.key} pair={example.pair} isFocused={(each) => each === finding} />
      )}
      {below?.(review)}
      {turn && turn.locked.length > 0 && (
        <Card title="Slots that are never changed">
          <div class="filters">
            {turn.locked.map((slot) => (
              <button key={slot} class="button" onClick={({ detail }) => detail < 2 && review.unlock(slot)}>
                Unlock <b>{slot}</b>
              </button>
            ))}
          </div>
        </Card>
      )}
      <AnswerBar actions={actions} />
    </>
  );
}
