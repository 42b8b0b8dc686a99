- name: reader
  type: FileSource
  args: worker.log
  children:
    - name: count all
      type: CounterAction
      args: total
      children:
        - name: index errors
          type: RegexpFilter
          map:
            lvl: "^eror$"
            error: "index read failed"
          children:
            - { name: print job, type: PrintKeySink, args: job }
            - name: count them
              type: CounterAction
              args: index_errors
              children:
                - { name: print counters, type: PrintCountersSink }
