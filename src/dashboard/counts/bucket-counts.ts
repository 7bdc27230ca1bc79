import type { CleanedPair, Finding } from '../../pair/finding.js';
import {
  addCounts,
  cellKey,
  changeOf,
  correctionKey,
  correctionOf,
  emptyCell,
  isNoise,
  OTHER,
  scopeOf,
  slotOf,
  type Bucket,
  type Cell,
  type Correction,
  type Scope,
} from './cells.js';

interface BucketLimits {
  /** Of each kind, with and without a slot. Half as many again are kept for coarser ones. */
  cells: number;
  corrections: number;
}

const TALLY_LIMITS: BucketLimits = { cells: 4000, corrections: 1000 };

function cellOf(scope: Scope, slot: string | null, pair: CleanedPair, findings: Finding[]): Cell {
  const cell = emptyCell(scope, slot);
  cell.pairs = 1;
  for (const { verdict, applied } of findings) {
    if (verdict !== 'supported' && verdict !== 'unchecked') cell[verdict] = 1;
    if (applied) cell.changed = 1;
  }
  cell.noisy = (slot === null ? pair.noisy : findings.some((finding) => isNoise(pair, finding))) ? 1 : 0;
  return cell;
}

/** The cells and corrections that changed, by their keys. Null is one that was forgotten. */
export type Changes = Map<string, Cell | Correction | null>;

/**
 * Counts of cleaned pairs, in bounded memory. When it is full, new cells lose their category, then their source, then
 * all their labels, so totals stay exact; and the rarest corrections are forgotten.
 */
export class BucketCounts {
  readonly #limits: BucketLimits;
  readonly #pairCells = new Map<string, Cell>();
  readonly #slotCells = new Map<string, Cell>();
  readonly #corrections = new Map<string, Correction>();

  constructor(limits = TALLY_LIMITS) {
    this.#limits = limits;
  }

  /** A tally as it was stored, which takes over the rows. */
  static of({ cells, corrections }: Omit<Bucket, 'start'>): BucketCounts {
    const tally = new BucketCounts();
    for (const cell of cells) tally.#cellsLike(cell).set(cellKey(cell), cell);
    for (const correction of corrections) tally.#corrections.set(correctionKey(correction), correction);
    return tally;
  }

  get cells(): Cell[] {
    return [...this.#pairCells.values(), ...this.#slotCells.values()];
  }

  get corrections(): Correction[] {
    return [...this.#corrections.values()];
  }

  add(pair: CleanedPair): void {
    const scope = scopeOf(pair);
    const bySlot = new Map<string, Finding[]>();
    for (const finding of pair.findings) {
      const slot = slotOf(finding);
      if (!bySlot.get(slot)?.push(finding)) bySlot.set(slot, [finding]);
      const change = changeOf(finding);
      if (change && isNoise(pair, finding)) this.#addCorrection(correctionOf(scope, change, 1));
    }
    this.#addCell(cellOf(scope, null, pair, pair.findings));
    for (const [slot, findings] of bySlot) this.#addCell(cellOf(scope, slot, pair, findings));
  }

  /** Notes in `changes` what a stored copy has to be told. */
  merge(other: BucketCounts, changes?: Changes): this {
    for (const cells of [other.#pairCells, other.#slotCells]) {
      for (const [key, cell] of cells) this.#addCell(cell, key, changes);
    }
    for (const [key, correction] of other.#corrections) this.#addCorrection(correction, key, changes);
    return this;
  }

  #cellsLike({ slot }: Cell): Map<string, Cell> {
    return slot === null ? this.#pairCells : this.#slotCells;
  }

  #addCell(cell: Cell, ownKey = cellKey(cell), changes?: Changes): void {
    const cells = this.#cellsLike(cell);
    const put = (key: string, scope: Scope, slot: string | null, room: number): boolean => {
      let known = cells.get(key);
      if (!known && cells.size >= room * this.#limits.cells) return false;
      if (!known) cells.set(key, (known = emptyCell(scope, slot)));
      addCounts(known, cell);
      changes?.set(key, known);
      return true;
    };
    const putAs = (source: string, model: string, slot: string | null, room: number): boolean => {
      const labels = { source, category: OTHER, model, slot };
      return put(cellKey(labels), labels, slot, room);
    };
    const { source, model, slot } = cell;
    if (put(ownKey, cell, slot, 1) || putAs(source, model, slot, 1.25) || putAs(OTHER, model, slot, 1.5)) return;
    putAs(OTHER, OTHER, slot === null ? null : OTHER, Infinity);
  }

  #addCorrection(correction: Correction, key = correctionKey(correction), changes?: Changes): void {
    const known = this.#corrections.get(key) ?? correctionOf(correction, correction, 0);
    known.count += correction.count;
    this.#corrections.set(key, known);
    changes?.set(key, known);
    if (this.#corrections.size <= this.#limits.corrections) return;
    const commonest = [...this.#corrections].sort(([, a], [, b]) => b.count - a.count);
    for (const [rare] of commonest.slice(this.#limits.corrections / 2)) {
      this.#corrections.delete(rare);
      changes?.set(rare, null);
    }
  }
}
