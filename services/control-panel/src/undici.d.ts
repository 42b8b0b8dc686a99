// The pool alone loads in a fraction of the time of the whole library.
declare module 'undici/lib/dispatcher/pool.js' {
  export { Pool as default } from 'undici';
}
