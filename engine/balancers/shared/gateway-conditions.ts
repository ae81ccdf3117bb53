// Conditions of the Gateway API's types that vendors use in their own kinds too.

export const BACKEND_REFERENCE = ["if kind=|Service group=: needs port => Add port: the number of the Service's port."];

export const FRACTION = ['upTo numerator denominator=100'];

export const PATH_MODIFIER = ['picks type ReplaceFullPath ReplacePrefixMatch'];
