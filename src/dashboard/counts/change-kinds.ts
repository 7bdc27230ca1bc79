import { excerptsOf, type Excerpt } from '../../pair/excerpt.js';
import { NOISE_VERDICTS, type CleanedPair, type Finding, type NoiseVerdict } from '../../pair/finding.js';
import { statusOf, type Status } from '../../pair/finding-status.js';
import { changeOf, type Change } from './cells.js';

/** The changes of one verdict and status on one slot. Its example is the first: the surest would flatter it. */
export interface ChangeKind {
  slot: string;
  verdict: NoiseVerdict;
  status: Status;
  count: number;
  example: Pick<Change, 'from' | 'to'> & Pick<Finding, 'confidence' | 'reasons'> & { id: string; excerpt: Excerpt };
}

const CONTEXT_CHARACTERS = 70;
/** Under policy `text`, drops would otherwise take every place. */
const SHOWN_OF_A_VERDICT = 3;

/** Only a slot that the model knows can have a change, so these do not grow with the file. */
export class ChangeKinds {
  readonly #kinds = new Map<string, ChangeKind>();

  add({ id, text, findings, policy }: CleanedPair): void {
    const excerptAt = excerptsOf(text);
    for (const finding of findings) {
      const status = statusOf(finding, policy);
      if (!status) continue;
      const { slot, verdict, from, to } = changeOf(finding)!;
      const key = `${status} ${verdict} ${slot}`;
      const known = this.#kinds.get(key);
      if (known) known.count++;
      else {
        // A drop has no evidence, so it is shown with the text's opening.
        const { confidence, reasons, evidence } = finding;
        const excerpt = excerptAt(evidence.at(0) ?? { start: 0, end: 0 }, CONTEXT_CHARACTERS);
        this.#kinds.set(key, {
          slot,
          verdict,
          status,
          count: 1,
          example: { id, from, to, confidence, reasons, excerpt },
        });
      }
    }
  }

  /** The commonest of each verdict, the commonest first. */
  commonest(status: Status): ChangeKind[] {
    const kinds = [...this.#kinds.values()].filter((kind) => kind.status === status).sort((a, b) => b.count - a.count);
    const shown = NOISE_VERDICTS.flatMap((verdict) =>
      kinds.filter((kind) => kind.verdict === verdict).slice(0, SHOWN_OF_A_VERDICT),
    );
    return kinds.filter((kind) => shown.includes(kind));
  }
}
