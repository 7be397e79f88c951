// `build.js` gives these their values.

/** Changes whenever one of the files does. */
declare const RELEASE: string;
declare const FILES: string[];
