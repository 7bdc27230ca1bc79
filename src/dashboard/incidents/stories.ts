import { excessOf, type Incident } from './incident.js';

/** Incidents of one source that began together, and so probably have one cause. */
export interface Story {
  lead: Incident;
  others: Incident[];
}

const TOGETHER_MS = 10 * 60_000;
/** With more slots than this, the source as a whole is the news. */
const FEW_SLOTS = 3;

/** The open ones first, and then the newest. */
export function storiesOf(incidents: Incident[]): Story[] {
  const groups: Incident[][] = [];
  const latest = new Map<string, Incident[]>();
  for (const incident of incidents.toSorted((a, b) => a.since - b.since)) {
    const key = JSON.stringify([incident.source, !incident.end]);
    const group = latest.get(key);
    if (group && incident.since - group[0].since <= TOGETHER_MS) group.push(incident);
    else groups.push(latest.set(key, [incident]).get(key)!);
  }
  return groups
    .map((group): Story => {
      const isBroad = new Set(group.flatMap(({ slot }) => slot ?? [])).size > FEW_SLOTS;
      const leads = ({ slot }: Incident): number => Number((slot === null) === isBroad);
      const [lead, ...others] = group.sort((a, b) => leads(b) - leads(a) || excessOf(b) - excessOf(a));
      // One slot's rise also lifts its source's rate, which says nothing more.
      const isEcho = ({ slot, verdict }: Incident): boolean => slot === null && verdict === lead.verdict;
      return { lead, others: others.filter((other) => !isEcho(other)) };
    })
    .sort((a, b) => Number(!b.lead.end) - Number(!a.lead.end) || b.lead.since - a.lead.since);
}
