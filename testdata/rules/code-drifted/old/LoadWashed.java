/** @event linen.load.washed.v1 */
public record LoadWashed(String loadId) {}
