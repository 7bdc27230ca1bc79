const SECOND = 1000;
const MINUTE = 60 * SECOND;
const HOUR = 60 * MINUTE;
const DAY = 24 * HOUR;

/** How far back each period looks, and the width of its buckets, in milliseconds. Each width divides the next. */
export const PERIODS = {
  '15m': { length: 15 * MINUTE, step: 10 * SECOND },
  '1h': { length: HOUR, step: MINUTE },
  '6h': { length: 6 * HOUR, step: 10 * MINUTE },
  '24h': { length: DAY, step: 10 * MINUTE },
  '7d': { length: 7 * DAY, step: 2 * HOUR },
  '90d': { length: 90 * DAY, step: DAY },
};
export type Period = keyof typeof PERIODS;

/** Each width of bucket, to how long it is kept: the longest period that shows it. */
export const RETENTION = new Map(Object.values(PERIODS).map(({ step, length }) => [step, length]));

export const FINEST_STEP = PERIODS['15m'].step;

export function bucketStart(time: number, step: number): number {
  return Math.floor(time / step) * step;
}

/** The starts of a period's buckets, oldest first. The last holds `now`. */
export function bucketStarts(period: Period, now: number): number[] {
  const { length, step } = PERIODS[period];
  const count = length / step;
  return Array.from({ length: count }, (_, index) => bucketStart(now, step) - (count - 1 - index) * step);
}

/** For a visitor who chose none: a day, or less while the pipeline is younger than that. */
export function defaultPeriod(age: number): Period {
  return (['15m', '1h', '6h'] as const).find((period) => age < PERIODS[period].length) ?? '24h';
}

/** All that is kept, oldest first and with no overlap: each stretch in the finest buckets that it still has. */
export function finestHistory(now: number): { step: number; starts: number[] }[] {
  const widths = [...RETENTION];
  let end = now + 1;
  return widths
    .map(([step, retention], place) => {
      const wider = widths[place + 1]?.[0] ?? step;
      const first = Math.ceil((bucketStart(now, step) + step - retention) / wider) * wider;
      const starts = Array.from({ length: Math.ceil((end - first) / step) }, (_, index) => first + index * step);
      end = first;
      return { step, starts };
    })
    .reverse();
}
