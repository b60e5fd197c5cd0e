export function setUpMovingFigures() {}
