import { createHash } from 'node:crypto';
import type { Redis } from 'ioredis';
import type { ModelInfo } from '../model/types.js';
import { L2gaError } from '../util/error.js';
import { folderShelf } from './folder-shelf.js';
import { currentOf, makeCurrent, parseLedger, previousOf, prune } from './model-ledger.js';
import type { GateReport, Ledger, StoredModel } from './model-ledger.js';
import { redisShelf } from './redis-shelf.js';
import type { Shelf } from './shelf.js';

/** Why a promotion did not happen. */
export type Hindrance = 'pinned' | 'overtaken';

/** Immutable model versions, and which of them the workers should use. */
export class ModelStore {
  constructor(private readonly shelf: Shelf) {}

  static inRedis(redis: Redis, pipeline: string): ModelStore {
    return new ModelStore(redisShelf(redis, pipeline));
  }

  static inFolder(folder: string): ModelStore {
    return new ModelStore(folderShelf(folder));
  }

  async ledger(): Promise<Ledger> {
    return parseLedger((await this.shelf.readLedger()).text, this.shelf.place);
  }

  async current(): Promise<StoredModel | undefined> {
    return currentOf(await this.ledger());
  }

  /** By its version, or by a start of it that no other has. */
  async find(version: string): Promise<StoredModel> {
    return this.pick(await this.ledger(), version);
  }

  /** The model's file, checked against its checksum. */
  async read({ version, sha256 }: StoredModel): Promise<Buffer> {
    const bytes = await this.shelf.getFile(version);
    if (bytes && checksum(bytes) === sha256) return bytes;
    const fault = bytes ? 'does not match its checksum' : 'is gone';
    throw new L2gaError('bad-model', `The file of model ${version} in ${this.shelf.place} ${fault}`);
  }

  /** Adding a version again restores its file, and replaces the gate's report if it has never served. */
  async add(bytes: Buffer, { version, pairs, selfCheck }: ModelInfo, gate?: GateReport): Promise<StoredModel> {
    const file = { bytes: bytes.length, sha256: checksum(bytes) };
    const known = (await this.ledger()).models.find((model) => model.version === version);
    if (known && known.sha256 !== file.sha256) {
      throw new L2gaError('bad-model', `${this.shelf.place} already has a different model ${version}`);
    }
    await this.shelf.putFile(version, bytes);
    return this.change((ledger) => {
      let model = ledger.models.find((other) => other.version === version);
      if (!model) {
        model = { version, status: 'candidate', createdAt: new Date().toISOString(), pairs, selfCheck, ...file };
        ledger.models.unshift(model);
      }
      if (gate && (model.status === 'candidate' || model.status === 'refused')) {
        model.gate = gate;
        model.status = gate.passed ? 'candidate' : 'refused';
      }
      return model;
    });
  }

  /** Compare-and-set: makes `version` current only if `expected` still is, and no rollback holds. */
  async promote(version: string, expected: string | null): Promise<'promoted' | Hindrance> {
    await this.read(await this.find(version));
    return this.change((ledger) => {
      if (ledger.pinned) return 'pinned';
      if ((currentOf(ledger)?.version ?? null) !== expected) return 'overtaken';
      makeCurrent(ledger, this.pick(ledger, version), 'promote');
      return 'promoted';
    });
  }

  /** Returns to `version`, or to the model that served before the current one, and holds there until `unpin`. */
  async rollback(version?: string): Promise<StoredModel> {
    const before = await this.ledger();
    const target = version === undefined ? previousOf(before) : this.pick(before, version);
    if (!target) throw new L2gaError('no-model', `${this.shelf.place} has no earlier model to roll back to`);
    if (target.status === 'candidate' || target.status === 'refused') {
      throw new L2gaError('no-model', `Model ${target.version} has never served: use "l2ga models promote" for it`);
    }
    await this.read(target);
    return this.change((ledger) => {
      const model = this.pick(ledger, target.version);
      makeCurrent(ledger, model, 'rollback');
      ledger.pinned = true;
      return model;
    });
  }

  async unpin(): Promise<void> {
    await this.change((ledger) => (ledger.pinned = false));
  }

  /** Keeps the newest `keep` versions, the current one, and the one that a rollback would return to. */
  async prune(keep: number): Promise<void> {
    const dropped = await this.change((ledger) => prune(ledger, keep));
    for (const { version } of dropped) await this.shelf.deleteFile(version);
  }

  /** Runs `edit` on the latest ledger, and again each time that another writer gets in first. */
  private async change<T>(edit: (ledger: Ledger) => T): Promise<T> {
    for (;;) {
      const { revision, text } = await this.shelf.readLedger();
      const ledger = parseLedger(text, this.shelf.place);
      const before = JSON.stringify(ledger);
      const result = edit(ledger);
      const after = JSON.stringify(ledger);
      if (after === before || (await this.shelf.swapLedger(revision, after))) return result;
    }
  }

  private pick({ models }: Ledger, version: string): StoredModel {
    const exact = models.find((model) => model.version === version);
    const matches = exact ? [exact] : models.filter((model) => version !== '' && model.version.startsWith(version));
    if (matches.length === 1) return matches[0];
    const count = matches.length === 0 ? 'no model' : 'several models that start with';
    throw new L2gaError('no-model', `${this.shelf.place} has ${count} "${version}": see "l2ga models list"`);
  }
}

function checksum(bytes: Buffer): string {
  return createHash('sha256').update(bytes).digest('hex');
}
