# Triage has its own thresholds and waits, so these add none for what is critical.
groups:
  - name: jfrview
    rules:
      - alert: JvmCriticalFinding
        expr: jfrview_finding{severity="critical"}
        annotations:
          summary: "{{ $labels.service }} has the finding {{ $labels.rule }}"
          description: "On {{ $labels.instance }}, run: jfrview triage {{ $labels.source }}"

      - alert: JvmWarningFinding
        expr: jfrview_finding{severity="warning"}
        for: 5m
        annotations:
          summary: "{{ $labels.service }} has had the finding {{ $labels.rule }} for 5 minutes"
          description: "On {{ $labels.instance }}, run: jfrview triage {{ $labels.source }}"

      - alert: JvmNotChecked
        expr: jfrview_up == 0
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: "jfrview cannot check {{ $labels.source }}, so it can report no finding"
          description: "On {{ $labels.instance }}, run: jfrview triage {{ $labels.source }}"

      - alert: JfrviewDown
        expr: up{job="jfrview"} == 0
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: "jfrview serve on {{ $labels.instance }} does not answer"
