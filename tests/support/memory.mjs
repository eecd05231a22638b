/** Node counts a module's memory, which never shrinks, as external and not as an array buffer. */
export const wasmBytes = () => process.memoryUsage().external - process.memoryUsage().arrayBuffers;
