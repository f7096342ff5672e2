// Loaded into each service of a stack. Its input closes when the stack's process ends, however that happens.
process.stdin
  .on('close', () => process.kill(process.pid, 'SIGTERM'))
  .resume()
  .unref();
