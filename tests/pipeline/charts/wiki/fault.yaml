persistence:
  accessMode: ReadWriteOnce
