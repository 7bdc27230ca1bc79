import { addCounts, noCounts, OTHER, type Bucket, type Counts } from '../counts/cells.js';
import type { Dimension, Filter } from './filter.js';
import { commonestCorrections, isSelected, rank, type CommonCorrection, type Ranked } from './ranking.js';
import { findShift, totalOf, type Point, type Shift } from './shift.js';

/** Consecutive buckets, the empty ones too. */
export interface Timeline {
  /** What `start` and `step` measure: milliseconds, or pairs into a file. */
  axis: 'time' | 'position';
  step: number;
  period?: string;
  buckets: Bucket[];
}

export interface ModelChange {
  start: number;
  models: string[];
}

/** Where most of a shift comes from. `share` is the source's part of it, from 0 to 1. */
export interface Suspect {
  source: string;
  share: number;
  slot?: string;
}

/** All that the front page shows. */
export interface Overview extends Omit<Timeline, 'buckets'> {
  total: Counts;
  points: Point[];
  modelChanges: ModelChange[];
  shift: Shift | null;
  suspect: Suspect | null;
  /** A long ranking is shortened, unless the filter wants it `whole`. `names` are those of all its rows. */
  rankings: Record<Dimension, Ranked[]>;
  names: Record<Dimension, string[]>;
  corrections: CommonCorrection[];
  /** Some pairs are counted under `(other)`, so a filter may miss them. */
  crowded: boolean;
}

const MOST_RANKED = 200;

/** What an overview needs of a timeline's buckets, under one filter. */
export interface Sums {
  points: Point[];
  /** Of each bucket, whatever the filter. */
  models: ModelChange[];
  crowded: boolean;
  /** These two may pool the buckets, as long as the corrections, and that ranking across `since`, stay the same. */
  corrections(): Bucket[];
  cellsFor(dimension: Dimension, filter: Filter, since?: number): Bucket[];
}

export function overviewOf({ buckets, ...timeline }: Timeline, filter: Filter): Overview {
  const points = buckets.map(({ start, cells }): Point => {
    const selected = cells.filter((cell) => isSelected(cell, filter));
    return { start, counts: selected.length > 0 ? selected.reduce<Counts>(addCounts, noCounts()) : null };
  });
  const models = buckets.map(({ start, cells }) => ({ start, models: [...new Set(cells.map(({ model }) => model))] }));
  const crowded = buckets.some(({ cells }) => cells.some(({ category }) => category === OTHER));
  const all = (): Bucket[] => buckets;
  return overviewOfSums(timeline, { points, models, crowded, corrections: all, cellsFor: all }, filter);
}

export function overviewOfSums(timeline: Omit<Timeline, 'buckets'>, sums: Sums, filter: Filter): Overview {
  const { points } = sums;
  const shift = findShift(points, filter.since ? Number(filter.since) : undefined);
  const names = {} as Overview['names'];
  const ranking = (dimension: Dimension): Ranked[] => {
    const ranked = rank(sums.cellsFor(dimension, filter, shift?.since), dimension, filter, shift);
    names[dimension] = ranked.map(({ name }) => name);
    return filter.whole === dimension ? ranked : shorten(ranked);
  };
  const rankings = {
    source: ranking('source'),
    category: ranking('category'),
    slot: ranking('slot'),
    model: ranking('model'),
  };
  return {
    ...timeline,
    total: totalOf(points),
    points,
    modelChanges: modelChangesOf(sums.models),
    shift,
    suspect: shift?.notable ? suspectOf(sums, filter, shift, rankings.source) : null,
    rankings,
    names,
    corrections: commonestCorrections(sums.corrections(), filter),
    crowded: sums.crowded,
  };
}

/** Keeps the noisiest, and those that changed most. */
function shorten(ranked: Ranked[]): Ranked[] {
  const moved = new Set(ranked.toSorted((a, b) => Math.abs(b.excess) - Math.abs(a.excess)).slice(0, MOST_RANKED));
  return ranked.filter((row, place) => place < MOST_RANKED || moved.has(row));
}

/** From the models of each bucket, those that were not in the bucket before. */
export function modelChangesOf(buckets: ModelChange[]): ModelChange[] {
  const filled = buckets.filter(({ models }) => models.length > 0);
  return filled.flatMap(({ start, models }, index) => {
    const isNew = (model: string): boolean =>
      index === 0 ? models.length > 1 : !filled[index - 1].models.includes(model);
    const arrived = models.filter((model) => model !== OTHER && isNew(model));
    return arrived.length > 0 ? [{ start, models: arrived }] : [];
  });
}

function suspectOf(sums: Sums, filter: Filter, shift: Shift, sources: Ranked[]): Suspect | null {
  const direction = Math.sign(shift.after.noisy / shift.after.pairs - shift.before.noisy / shift.before.pairs);
  const movers = (ranked: Ranked[], chosen?: string): Ranked[] =>
    ranked
      .filter(({ name, excess }) => (chosen ?? name) === name && excess * direction > 0)
      .sort((a, b) => Math.abs(b.excess) - Math.abs(a.excess));

  const moved = movers(sources, filter.source);
  if (moved.length === 0) return null;
  const source = moved[0].name;
  const share = moved[0].excess / moved.reduce((sum, { excess }) => sum + excess, 0);
  const ofSource = { ...filter, source };
  const slots = rank(sums.cellsFor('slot', ofSource, shift.since), 'slot', ofSource, shift);
  const mover = movers(slots, filter.slot).at(0);
  // If the source is new, or only sends more, no slot of it has moved, and its noisiest is the one to look at.
  const noisiest = slots.toSorted((a, b) => b.total.noisy - a.total.noisy).at(0);
  const slot = mover && mover.excess / moved[0].excess >= 0.25 ? mover : noisiest;
  return { source, share, slot: filter.slot ?? slot?.name };
}
