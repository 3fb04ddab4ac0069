storageClass:
  volumeBindingMode: Immediate
