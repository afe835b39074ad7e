// Written by scripts/make-web-schema. Do not edit.
export const engineVersion = "0.1.0+46637780";
