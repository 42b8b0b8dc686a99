// Each route now carries its own description. This file goes with the import of it in ../index.ts.
export {};
