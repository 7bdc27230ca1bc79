import type { VNode } from 'preact';
import type { PipelineHealth } from '../live/monitor.js';
import type { LiveWorker } from '../live/workers.js';
import { count, NO_DATA } from './format.js';
import { Card, Empty, Table } from './parts.js';
import { linkTo } from './route.js';

function partitionsOf({ partitions }: LiveWorker): string {
  if (!partitions) return 'being shared out';
  return partitions.length > 0 ? partitions.join(', ') : 'none: there are more workers than partitions';
}

function Model({ worker, promoted }: { worker: LiveWorker; promoted: PipelineHealth['promoted'] }): VNode {
  const { model, hasFixedModel } = worker;
  if (model === null) return <>{NO_DATA}</>;
  return (
    <>
      <a class="count" href={linkTo('overview', { model })}>
        {model}
      </a>{' '}
      {promoted && model !== promoted && <span class="badge contradicted">not the promoted model</span>}
      {hasFixedModel && <small class="muted">fixed by --model</small>}
    </>
  );
}

export function WorkersCard({ health: { workers, promoted } }: { health: PipelineHealth }): VNode {
  return (
    <Card title="Workers" tools={promoted && <span class="muted">The promoted model is {promoted}</span>}>
      {!workers?.length ? (
        <Empty>{workers ? 'The consumer group of the workers is empty.' : 'Kafka has not answered yet.'}</Empty>
      ) : (
        <Table
          columns={['worker', 'partitions', 'messages a second', 'lag', 'model']}
          numeric={['messages a second', 'lag']}
        >
          {workers.map((worker) => (
            <tr key={worker.id}>
              <td class="name">{worker.name}</td>
              <td>{partitionsOf(worker)}</td>
              <td class="number">{count(worker.messagesPerSecond)}</td>
              <td class="number">{count(worker.lag)}</td>
              <td>
                <Model worker={worker} promoted={promoted} />
              </td>
            </tr>
          ))}
        </Table>
      )}
    </Card>
  );
}
