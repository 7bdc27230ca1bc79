// When two spellings of a name are one slot. Each result is part of a stored format, so none may change.

/** Equal for `Screen_Size` and `screen size`. A pair's content id is hashed from this. */
export function foldSeparators(name: string): string {
  return name.toLowerCase().replace(/[\s_-]+/g, '');
}

/** Also drops invisible marks, as in a table pasted from a page. A model file lists its slots under this. */
export function foldName(name: string): string {
  return foldSeparators(name).replace(/\p{Cf}/gu, '');
}

/** Also equal for `Weight (kg):` and `weight kg`. For names that a person typed or another model spelled: flags and answers. */
export function slotKey(name: string): string {
  return foldSeparators(name.normalize('NFKC')).replace(/[.:()]/g, '');
}
