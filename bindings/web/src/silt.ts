import type { Silt, SiltOptions } from "./api.js";

export type * from "./api.js";
export { type ErrorCode, type Location, locate, SiltError } from "./error.js";

export declare function createSilt(options?: SiltOptions): Promise<Silt>;
