export * from "./access";
export * from "./anchors";
export * from "./attendance";
export * from "./chain";
export * from "./facets";
export * from "./memory";
export * from "./notify";
export * from "./proof";
