import type { ParsedPair, Parser } from '../align/parse.js';
import { type CleanedPair, type Evidence, type Finding, SCHEMA_VERSION } from '../pair/finding.js';
import type { Pair } from '../pair/pair.js';
import { variantOptionsOf } from '../pair/variant.js';
import { codePointOffsets } from '../text/offsets.js';
import { type CleanOptions, DEFAULT_THRESHOLDS } from './options.js';
import { refinedMrOf } from './refine.js';
import type { RawFinding } from './verdicts.js';

const MAX_EVIDENCE = 3;

/** Turns raw findings into the records that users get, under their thresholds and policy. */
export function recorder(
  options: CleanOptions,
  parser: Parser,
  modelVersion: string,
): (pair: Pair, parsed: ParsedPair, rawFindings: RawFinding[]) => CleanedPair {
  const { policy = 'text', apply = 'all' } = options;
  const keyOf = (slot: string): string => parser.name(slot).key;
  const off = new Set(options.slotsOff?.map(keyOf));
  const bySlot = new Map(
    Object.entries(options.slotThresholds ?? {}).map(([slot, thresholds]) => [keyOf(slot), thresholds]),
  );
  const mayApply = {
    missing: apply !== 'none',
    contradicted: apply === 'all',
    unmentioned: apply === 'all' && policy === 'text',
  };

  return (pair, { text, words }, rawFindings) => {
    const offsetOf = codePointOffsets(text);
    const findings: Finding[] = [];
    let noisy = false;
    const variantOptions = variantOptionsOf(pair).map(keyOf);
    for (const { slot, item, verdict, textValue, places, reason, reasons, confidence: exact } of rawFindings) {
      const tableValue = item === null ? null : pair.mr[item].value;
      let excuse = words.length ? reason : 'there is no text';
      if (variantOptions.length && variantOptions.includes(keyOf(slot))) excuse = "it is a variant's own option";
      if (off.size && off.has(keyOf(slot))) excuse = 'the slot is switched off';
      if (excuse !== undefined) {
        if (item === null) continue;
        findings.push({
          slot,
          item,
          verdict: 'unchecked',
          tableValue,
          textValue: null,
          confidence: 0,
          applied: false,
          evidence: [],
          reason: excuse,
        });
        continue;
      }
      const confidence = Math.round(exact * 1e5) / 1e5;
      let applied = false;
      if (verdict !== 'supported' && verdict !== 'unchecked') {
        const reached =
          confidence >=
          (bySlot.get(keyOf(slot))?.[verdict] ?? options.thresholds?.[verdict] ?? DEFAULT_THRESHOLDS[verdict]);
        noisy ||= reached && verdict !== 'unmentioned';
        applied = reached && mayApply[verdict];
      }
      const evidence = places.slice(0, MAX_EVIDENCE).map(({ from, to }): Evidence => {
        const [start, end] = [words[from].start, words[to - 1].end];
        return { start: offsetOf(start), end: offsetOf(end), text: text.slice(start, end) };
      });
      findings.push({
        slot,
        item,
        verdict,
        tableValue,
        textValue,
        confidence,
        applied,
        evidence,
        ...(reasons && { reasons }),
      });
    }

    // Field by field: whatever else the input has, such as labels or an earlier run's findings, stays behind.
    const { id, source, category, crawledAt, meta, mr } = pair;
    return {
      id,
      ...(source !== undefined && { source }),
      ...(category !== undefined && { category }),
      ...(crawledAt !== undefined && { crawledAt }),
      ...(meta !== undefined && { meta }),
      text,
      ...(text !== pair.text && { rawText: pair.text }),
      mr,
      findings,
      refinedMr: refinedMrOf(mr, findings),
      noisy,
      changed: findings.some(({ applied }) => applied),
      policy,
      modelVersion,
      schemaVersion: SCHEMA_VERSION,
    };
  };
}
