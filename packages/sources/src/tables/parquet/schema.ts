import type { SchemaTree } from 'hyparquet';
import { isMapLike } from 'hyparquet/src/schema.js';
import type { Cell } from '../cells.ts';

/** A table's column, or a member of one, and how to find it in a file. */
export interface Field {
  name: string;
  /** It is found by this in a file that has ids, and otherwise by one of `storedAs`, in any letter case. */
  id?: number;
  storedAs: string[];
  /** A struct's members, a list's element, or a map's key and value. Without them, the file's own names stay. */
  children?: Field[];
  /** Its cell in every row, whatever the file holds. */
  constant?: Cell;
  /** Its cell in a file that does not have it. */
  fallback?: Cell;
  /** It can be loaded, but is no part of a row. */
  hidden?: boolean;
}

const COLLECTIONS: Record<string, 'LIST' | 'MAP'> = { LIST: 'LIST', MAP: 'MAP', MAP_KEY_VALUE: 'MAP' };

/** The file's own columns. */
export function fieldsOf(root: SchemaTree): Field[] {
  return root.children.map(({ element: { name } }) => ({ name, storedAs: [name] }));
}

/** The child of `parent` that holds a field, with the table's names in the place of the file's. */
export function findField(parent: SchemaTree, field: Field): SchemaTree | undefined {
  const { children } = parent;
  const named = (fold: (name: string) => string) =>
    children.find(({ element }) => field.storedAs.some((name) => fold(name) === fold(element.name)));
  const node =
    field.id !== undefined && children.some(({ element }) => element.field_id !== undefined)
      ? children.find(({ element }) => element.field_id === field.id)
      : (named(String) ?? named((name) => name.toLowerCase()));
  return node && renamed({ ...node, element: { ...node.element, name: field.name } }, field.children);
}

/** Also brings the older layouts of lists and maps into the one that the library knows. */
function renamed(given: SchemaTree, fields: Field[] | undefined): SchemaTree | undefined {
  const [repeated] = given.children;
  if (!repeated) return given;
  const kind: string | undefined = given.element.converted_type ?? given.element.logical_type?.type;
  const node = { ...given, element: { ...given.element, converted_type: COLLECTIONS[kind ?? ''] } };
  const isList = kind === 'LIST';
  if (isList && isElement(repeated)) {
    // The library unwraps a list's only child once.
    const element = renamed(repeated, fields?.[0]?.children) ?? repeated;
    const inner = { ...element, element: { ...element.element, repetition_type: 'REQUIRED' as const } };
    return { ...node, children: [{ ...repeated, children: [inner] }] };
  }
  if (isList || isMapLike(node)) {
    const children = repeated.children.map((child, i) => renamed(child, fields?.[i]?.children) ?? child);
    return { ...node, children: [{ ...repeated, children }] };
  }
  const children = (fields ?? fieldsOf(node)).flatMap((field) => findField(node, field) ?? []);
  return children.length > 0 ? { ...node, children } : undefined;
}

/** In the layout that Hudi and other Avro writers use, a list's repeated group is itself the element. */
function isElement({ element, children }: SchemaTree): boolean {
  if (children.length !== 1) return children.length > 1;
  return /^array$|_tuple$/.test(element.name) || children[0]!.element.repetition_type === 'REPEATED';
}

/** For each leaf below the last node of `path`, the nodes down to it. */
export function leafPaths(path: SchemaTree[]): SchemaTree[][] {
  const { children } = path.at(-1)!;
  return children.length === 0 ? [path] : children.flatMap((child) => leafPaths([...path, child]));
}
