import type { NoiseVerdict, Policy } from '../pair/finding.js';

export const APPLY_MODES = ['none', 'missing', 'all'] as const;
export type ApplyMode = (typeof APPLY_MODES)[number];

/** The least confidence at which a finding is applied. */
export type Thresholds = Record<NoiseVerdict, number>;

export const DEFAULT_THRESHOLDS: Thresholds = { contradicted: 0.7, missing: 0.7, unmentioned: 0.7 };

/** Plain data, so that it can be sent to a child process. */
export interface CleanOptions {
  /** Default `text`. */
  policy?: Policy;
  /** Which kinds of finding may be applied. Default `all`. */
  apply?: ApplyMode;
  thresholds?: Partial<Thresholds>;
  /** By slot; these win over `thresholds`. */
  slotThresholds?: Record<string, Partial<Thresholds>>;
  /** Slots that are left `unchecked`, and never added. */
  slotsOff?: string[];
  /** Gives each finding its `reasons`. */
  explain?: boolean;
  /** @internal The least confidence at which a change is reported. */
  reportAt?: number;
}
