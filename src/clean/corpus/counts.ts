import { FOLDS } from '../../align/parse.js';
import { mix } from '../../util/hash.js';

/** What is counted, always in pairs. The numbers are a part of the model file's format. */
export const COUNTED = {
  /** By slot: tables that have it, and those of them whose text spells its value. */
  slotListed: 1,
  slotStated: 2,
  /** By slot and value: the same, and those whose text spells another value that tables have for the slot. */
  valueListed: 3,
  valueStated: 4,
  valueOpposed: 5,
  /** By slot and wording: texts that have it; those whose table has the slot; those whose table agrees. */
  wordingFound: 6,
  wordingSeen: 7,
  wordingAgreed: 8,
  /** Those whose table has another value, which the text states too. */
  wordingBeside: 9,
  /** By the words alone: texts in which they agree with any slot's value. */
  wordsAgreed: 10,
  /** By slot, sources and shape. */
  patternFound: 11,
  patternSeen: 12,
  patternAgreed: 13,
} as const;

export const countKey = (counted: keyof typeof COUNTED, slot: number, what = 0): number =>
  mix(mix(COUNTED[counted], slot), what);

/** Each key is followed by its count in each fold. */
export type CountsData = number[];

/** Counts that can be read with any one fold left out. */
export class FoldCounts {
  protected readonly rows = new Map<number, number>();

  constructor(readonly data: CountsData = []) {
    for (let row = 0; row < data.length; row += FOLDS + 1) this.rows.set(data[row], row + 1);
  }

  /** The count in all folds but one. */
  without(fold: number, key: number): number {
    const row = this.rows.get(key);
    let count = 0;
    if (row !== undefined) for (let each = 0; each < FOLDS; each++) if (each !== fold) count += this.data[row + each];
    return count;
  }

  total(key: number): number {
    return this.without(-1, key);
  }
}

const WAITING_BITS = 23;

export class FoldCounter extends FoldCounts {
  /**
   * Most wordings are in one text only. Such a key waits here, at the place given by its low bits, as its high bits and
   * its fold. Another key may push it out, which keeps memory flat and makes a few counts a little too low.
   */
  private readonly waiting = new Uint16Array(2 ** WAITING_BITS);

  /** With `ifRepeated`, a key is kept only once it has come twice. */
  add(key: number, fold: number, ifRepeated = false): void {
    let row = this.rows.get(key);
    if (row === undefined) {
      const [place, mark] = [key % this.waiting.length, (key >>> WAITING_BITS) + 1];
      const hasWaited = this.waiting[place] >> 3 === mark;
      if (ifRepeated && !hasWaited) {
        this.waiting[place] = (mark << 3) | fold;
        return;
      }
      this.rows.set(key, (row = this.data.push(key)));
      for (let each = 0; each < FOLDS; each++) this.data.push(Number(hasWaited && each === (this.waiting[place] & 7)));
    }
    this.data[row + fold]++;
  }
}
