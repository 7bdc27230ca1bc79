// Finds the incidents of one series. A CUSUM proposes where a rise began, a likelihood ratio test against
// all earlier pairs decides, and a second CUSUM finds the return. `npm run bench:incidents` measures these limits.
import type { Incident, Series, Share } from './incident.js';

/** The pairs of a series in one bucket. */
export interface Reading extends Share {
  start: number;
  step: number;
  /** How many pairs the source had sent by the bucket's start, and by its end, whether they have the slot or not. */
  sentBefore: number;
  sent: number;
}

/** A rise matters if it adds this much to the rate, and also multiplies the odds by this much. */
const LEAST_RISE = 0.1;
const LEAST_ODDS_RATIO = 3;
/** Log likelihood ratios. The first is high, since thousands of series are tested again and again. */
const EVIDENCE_TO_OPEN = 16;
const EVIDENCE_TO_END = 8;
const LEAST_USUAL_PAIRS = 50;
const LEAST_RECOVERED_PAIRS = 30;
/**
 * Crawls go page by page, and the products of a page often share a fault. So a rise must last for several pages' worth
 * of its source's pairs, and chance is measured on blocks of about a page.
 */
const LEAST_SENT = 200;
const BLOCK_SENT = 50;
const SETTLES_AFTER = 7 * 24 * 3600_000;

/** What is known of the usual rate, and of how much more than chance it varies from block to block. */
class Usual implements Share {
  pairs = 0;
  hits = 0;
  #blocks = 0;
  #squares = 0;
  /** Where the block that is being filled began. */
  #block = { pairs: 0, hits: 0, sent: 0 };

  add({ pairs, hits, sent }: Share & Pick<Reading, 'sent'>): void {
    this.pairs += pairs;
    this.hits += hits;
    const block = this.#block;
    if (sent - block.sent < BLOCK_SENT) return;
    this.#blocks++;
    this.#squares += (this.hits - block.hits) ** 2 / (this.pairs - block.pairs);
    this.#block = { pairs: this.pairs, hits: this.hits, sent };
  }

  /**
   * Pearson's chi-squared for each degree of freedom, which is 1 where products come in random order. Two of its
   * standard errors are added, so that a series with a short history needs more evidence.
   */
  get dispersion(): number {
    const [{ pairs, hits }, rate, freedom] = [this.#block, rateOf(this), Math.max(1, this.#blocks - 1)];
    const chiSquared = pairs > 0 ? (this.#squares - hits ** 2 / pairs) / (rate * (1 - rate)) : 0;
    return Math.max(1, chiSquared / freedom) * (1 + 2 * Math.sqrt(2 / freedom));
  }
}

/** Takes a series' buckets, oldest first. */
export class RateWatch {
  /** Those that were known, brought up to date, and then any new ones. */
  readonly incidents: Incident[];
  #usual = new Usual();
  #lastUsualAt = 0;
  /** The buckets since the CUSUM last stood at 0: a possible rise or, in an incident, a possible return. */
  #run: Reading[] = [];
  #cusum = 0;
  /** Of the open incident, without the run. */
  #during: Share = { pairs: 0, hits: 0 };

  /**
   * `known` are what earlier looks found, oldest first. They keep their times, which came from finer buckets than
   * may be left now. `onOpen` gets each new one, with the start of the last bucket before it.
   */
  constructor(
    private readonly series: Series,
    known: Incident[],
    private readonly onOpen: (incident: Incident, lastUsualAt: number) => void,
  ) {
    this.incidents = known.map((incident) => ({ ...incident }));
  }

  add(reading: Reading): void {
    const { start, step } = reading;
    const last = this.incidents.at(-1);
    if (!last || (last.end && start >= last.end.at)) return this.#watchForRise(reading);
    if (!last.end && start >= last.since) return this.#watchForEnd(last, reading);

    const overlapped = this.incidents.find(({ since, end }) => start + step > since && start < (end?.at ?? Infinity));
    if (!overlapped) this.#addUsual(reading);
    else if (overlapped.end?.kind === 'settled') this.#settle(overlapped, reading);
    // What came before the incident may now share a wide bucket with it, and be known only from the incident.
    else if (this.#usual.pairs < overlapped.before.pairs / 2) this.#addUsual({ ...reading, ...overlapped.before });
  }

  #addUsual(reading: Reading): void {
    this.#usual.add(reading);
    this.#lastUsualAt = reading.start;
  }

  #watchForRise(reading: Reading): void {
    if (this.#usual.pairs < LEAST_USUAL_PAIRS || (reading.hits === 0 && this.#run.length === 0)) {
      return this.#addUsual(reading);
    }
    const usual = rateOf(this.#usual);
    this.#run.push(reading);
    this.#cusum += logRatio(reading, leastRisenRate(usual), usual);
    if (this.#cusum <= 0) return this.#takeRun().forEach((each) => this.#addUsual(each));
    const first = reading.hits > 0 ? this.#clearestRise() : undefined;
    if (first === undefined) return;

    const run = this.#takeRun();
    run.slice(0, first).forEach((each) => this.#addUsual(each));
    this.#during = sumOf(run.slice(first));
    const { start: since, step } = run[first];
    const lastAt = reading.start + reading.step;
    const incident = { ...this.series, since, step, lastAt, before: sumOf([this.#usual]), during: this.#during };
    this.incidents.push(incident);
    this.onOpen(incident, this.#lastUsualAt);
  }

  /** The place in the run from which the rate is most clearly up, if that is clear enough and has lasted. */
  #clearestRise(): number | undefined {
    const [run, needed] = [this.#run, EVIDENCE_TO_OPEN * this.#usual.dispersion];
    const { sent } = run[run.length - 1];
    if (sent - run[0].sentBefore < LEAST_SENT) return undefined;
    const [before, after] = [sumOf([this.#usual]), sumOf(run)];
    let [first, most] = [-1, needed];
    for (const [place, { pairs, hits }] of run.entries()) {
      const evidence = evidenceOfRise(before, after);
      if (evidence >= most) [first, most] = [place, evidence];
      [before.pairs, before.hits] = [before.pairs + pairs, before.hits + hits];
      [after.pairs, after.hits] = [after.pairs - pairs, after.hits - hits];
    }
    if (first < 0 || sent - run[first].sentBefore < LEAST_SENT) return undefined;

    // It must be there in its later half alone, or one odd page and then the usual would do.
    const middle = (run[first].sentBefore + sent) / 2;
    const later = sumOf(run.filter((reading) => reading.sent > middle));
    return evidenceOfRise(sumOf([this.#usual, ...run.slice(0, first)]), later) >= needed / 2 ? first : undefined;
  }

  #watchForEnd(incident: Incident, reading: Reading): void {
    const usual = rateOf(incident.before);
    this.#run.push(reading);
    this.#cusum += logRatio(reading, usual, rateOf(incident.during));
    incident.lastAt = reading.start + reading.step;
    if (this.#cusum <= 0) {
      this.#during = sumOf([this.#during, ...this.#takeRun()]);
      // The bucket in which it began is left out once that has become part of a wider one.
      if (this.#during.pairs >= incident.during.pairs) incident.during = this.#during;
      if (reading.start - incident.since < SETTLES_AFTER) return;
      incident.end = { at: incident.lastAt, kind: 'settled' };
      return this.#settle(incident, reading);
    }

    if (this.#cusum < EVIDENCE_TO_END * this.#usual.dispersion) return;
    const { pairs, hits } = sumOf(this.#run);
    if (pairs < LEAST_RECOVERED_PAIRS || hits / pairs >= leastRisenRate(usual)) return;
    incident.lastAt = this.#run[0].start;
    incident.end = { at: incident.lastAt, kind: 'recovered' };
    this.#takeRun().forEach((each) => this.#addUsual(each));
  }

  #settle({ during }: Incident, last: Reading): void {
    this.#usual = new Usual();
    this.#addUsual({ ...last, ...during });
  }

  #takeRun(): Reading[] {
    this.#cusum = 0;
    return this.#run.splice(0);
  }
}

/** Never quite 0 or 1, so that one pair is never infinite evidence. */
function rateOf({ pairs, hits }: Share): number {
  return (hits + 0.5) / (pairs + 1);
}

function leastRisenRate(rate: number): number {
  const odds = (LEAST_ODDS_RATIO * rate) / (1 - rate);
  return Math.max(Math.min(rate + LEAST_RISE, 0.999), odds / (1 + odds));
}

/** How much likelier these pairs are at one rate than at the other. */
function logRatio({ pairs, hits }: Share, rate: number, other: number): number {
  return hits * Math.log(rate / other) + (pairs - hits) * Math.log((1 - rate) / (1 - other));
}

/** The log likelihood ratio of two rates against one. It is 0 for a rise that is too small to matter. */
function evidenceOfRise(before: Share, after: Share): number {
  if (after.hits / after.pairs < leastRisenRate(rateOf(before))) return 0;
  return logLikelihood(before) + logLikelihood(after) - logLikelihood(sumOf([before, after]));
}

/** At their own rate. */
function logLikelihood({ pairs, hits }: Share): number {
  return hits > 0 && hits < pairs ? hits * Math.log(hits / pairs) + (pairs - hits) * Math.log(1 - hits / pairs) : 0;
}

function sumOf(shares: Share[]): Share {
  const sum = { pairs: 0, hits: 0 };
  for (const { pairs, hits } of shares) {
    sum.pairs += pairs;
    sum.hits += hits;
  }
  return sum;
}
