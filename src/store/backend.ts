/** The storage under a model store: immutable files, and an index that changes only by compare-and-set. */
export interface StoreBackend {
  /** For messages. */
  readonly place: string;
  /** Revision 0 has no text. */
  readIndex(): Promise<{ revision: number; text: string | null }>;
  /** Writes revision + 1, unless another writer has: then it answers false, and the caller reads again. */
  swapIndex(revision: number, text: string): Promise<boolean>;
  putFile(name: string, bytes: Buffer): Promise<void>;
  getFile(name: string): Promise<Buffer | null>;
  deleteFile(name: string): Promise<void>;
}
