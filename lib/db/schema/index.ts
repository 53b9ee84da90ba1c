export * from "./access";
export * from "./anchors";
export * from "./chain";
export * from "./facets";
export * from "./proof";
