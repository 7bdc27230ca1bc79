import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Finding } from '../../pair/finding.js';
import type { Decision } from '../../review/answer.js';
import { sampledChangesOf, type SampledChange } from '../counts/cells.js';
import { isWanted, PAGE_SIZE, type Examples, type ShownPair } from '../views/examples.js';
import { isByFinding, type Filter } from '../views/filter.js';
import { ANSWERS, canAnswer } from './answer-bar.js';
import { count, plural } from './format.js';
import { PairCard } from './pair-card.js';
import { Empty, Problem } from './parts.js';
import { linkTo } from './route.js';
import { server } from './server.js';
import type { Source } from './source.js';
import { useLoaded } from './use-loaded.js';

/** Pressing the chosen answer again takes it back. */
function Answers({ pair, finding }: { pair: ShownPair; finding: number }): VNode {
  const [decision, setDecision] = useState(pair.decisions?.[finding] ?? null);
  const [error, setError] = useState<string>();
  const decide = (chosen: Decision | null): void => {
    setError(undefined);
    server.review({ pair, finding }, chosen, { overrules: pair.reviewers?.[finding] }).then(
      () => setDecision(chosen),
      ({ message }: Error) => setError(message),
    );
  };
  return (
    <div class="switch answers">
      {ANSWERS.filter((answer) => canAnswer(pair.findings[finding], answer.decision)).map((answer) => (
        <button
          title={answer.meaning}
          aria-pressed={decision === answer.decision}
          onClick={({ detail }) => detail < 2 && decide(decision === answer.decision ? null : answer.decision)}
        >
          {answer.name}
        </button>
      ))}
      {error && <Problem>Not saved: {error}</Problem>}
    </div>
  );
}

export function PairsView({ source, filter }: { source: Source; filter: Filter }): VNode {
  const [wantedPage, setPage] = useState(0);
  const load = async (page: number): Promise<Examples & { page: number }> => ({
    page,
    ...(await source.examples(filter, page)),
  });
  const { value, error } = useLoaded(() => load(wantedPage), String(wantedPage));
  if (error) return <Problem>{error.message}</Problem>;
  if (!value) return <Empty>Loading…</Empty>;

  const { page, matching, pairs } = value;
  const focusOn = (pair: ShownPair): ((finding: Finding) => boolean) => {
    const changes = sampledChangesOf(pair);
    const isMeant = (change?: SampledChange): boolean =>
      !!change && isWanted(change, filter) && (change.verdict !== 'unmentioned' || isByFinding(filter));
    const focused = new Set(pair.findings.filter((_, index) => isMeant(changes[index])));
    return (finding) => focused.has(finding);
  };
  const turnTo = (next: number): void => {
    setPage(next);
    scrollTo(0, 0);
  };
  if (matching === 0) {
    return (
      <div class="card">
        <Empty>
          <strong>No sampled pair matches</strong>
          Every pair is counted, but only a sample is kept. Try a wider filter.
        </Empty>
      </div>
    );
  }
  return (
    <>
      <div class="toolbar">
        <p class="muted">{plural(matching, 'pair')} in the sample, the noisy ones first</p>
        {source.live && (
          <a class="button" href={linkTo('review', filter)}>
            Review these
          </a>
        )}
      </div>
      {pairs.map((pair, place) => (
        <PairCard
          key={`${page}:${place}`}
          pair={pair}
          isFocused={focusOn(pair)}
          actions={(finding) =>
            source.live && focusOn(pair)(pair.findings[finding]) && <Answers pair={pair} finding={finding} />
          }
        />
      ))}
      <div class="toolbar">
        <button class="button" disabled={page === 0} onClick={() => turnTo(page - 1)}>
          Previous
        </button>
        <span class="muted">
          Page {count(page + 1)} of {count(Math.ceil(matching / PAGE_SIZE))}
        </span>
        <button class="button" disabled={(page + 1) * PAGE_SIZE >= matching} onClick={() => turnTo(page + 1)}>
          Next
        </button>
      </div>
    </>
  );
}
