package dev.nlsql.engine.internal.knowledge;

/**
 * What a login may do for its team. Any connection can name its own login as a curator, so reading what others have asked
 * or proposed also takes the word of the machine or the warehouse.
 */
public record CuratorRights(boolean teachesTeam, boolean readsOthers) {}
