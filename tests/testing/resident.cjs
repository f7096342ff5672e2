// Runs the built program's commands one after another, so that they share Node's start and V8's compiled code.
const { run } = require('../../dist/program.cjs');

process.on('message', (commandLine) => {
  const seen = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr']) process[name].write = (text) => ((seen[name] += text), true);
  // A command is over when it would let a process of its own end.
  process.channel.unref();
  process.once('beforeExit', () => {
    process.send({ status: process.exitCode ?? 0, ...seen });
    process.exitCode = 0;
    process.removeAllListeners('uncaughtException');
    process.stdout.removeAllListeners('error');
    process.channel.ref();
  });
  void run(commandLine);
});
