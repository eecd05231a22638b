//! Values, expressions, operators, catalog, statistics and steps.
