<?xml version="1.0" encoding="UTF-8"?>
<questestinterop xmlns="http://www.imsglobal.org/xsd/ims_qtiasiv1p2">
  <assessment ident="{{ id }}" title="{{ title }}">
    <section ident="root_section">
      {%- for question in questions %}
      {%- set item = id ~ "_" ~ loop.index %}
      <item ident="{{ item }}" title="{{ question.name }}">
        <itemmetadata>
          <qtimetadata>
            <qtimetadatafield><fieldlabel>question_type</fieldlabel><fieldentry>multiple_choice_question</fieldentry></qtimetadatafield>
            <qtimetadatafield><fieldlabel>points_possible</fieldlabel><fieldentry>1</fieldentry></qtimetadatafield>
          </qtimetadata>
        </itemmetadata>
        <presentation>
          <material><mattext texttype="text/html">{{ question.text }}</mattext></material>
          <response_lid ident="response1" rcardinality="Single">
            <render_choice>
              {%- for option in question.options %}
              <response_label ident="{{ item }}_{{ loop.index0 }}">
                <material><mattext texttype="text/html">{{ option }}</mattext></material>
              </response_label>
              {%- endfor %}
            </render_choice>
          </response_lid>
        </presentation>
        <resprocessing>
          <outcomes><decvar varname="SCORE" vartype="Decimal" minvalue="0" maxvalue="100"/></outcomes>
          {%- if question.explanation %}
          <respcondition continue="Yes">
            <conditionvar><other/></conditionvar>
            <displayfeedback feedbacktype="Response" linkrefid="general_fb"/>
          </respcondition>
          {%- endif %}
          <respcondition continue="No">
            <conditionvar><varequal respident="response1">{{ item }}_{{ question.right }}</varequal></conditionvar>
            <setvar action="Set" varname="SCORE">100</setvar>
          </respcondition>
        </resprocessing>
        {%- if question.explanation %}
        <itemfeedback ident="general_fb">
          <flow_mat><material><mattext texttype="text/html">{{ question.explanation }}</mattext></material></flow_mat>
        </itemfeedback>
        {%- endif %}
      </item>
      {%- endfor %}
    </section>
  </assessment>
</questestinterop>
