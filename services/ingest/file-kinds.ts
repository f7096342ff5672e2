export * from '../../graph/file-kinds.ts';
